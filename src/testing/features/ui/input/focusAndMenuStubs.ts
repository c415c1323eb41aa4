// A person who clicks has given the window the focus, and can pick from a pop-up. An action has to do without either.
import { BaseWindow, BrowserWindow, Menu, webContents, type MenuItem, type PopupOptions } from 'electron';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import { tryHook } from '../../../core/degradation.js';
import { asFailure } from '../../../../shared/failure.js';
import type { Core } from '../../../core/core.js';
import type { Page } from '../../../core/pages/page.js';
import { ownerOf } from '../../../core/pages/placement.js';
import { clickItem, findItem, labelsIn } from '../menu/menuItems.js';

const RECENT_MS = 2000;

let isInstalled = false;
let latest: { cursor: number; scope: RequestScope } | undefined;

/** The latest action, with the trace's cursor from just before it. */
export const latestAction = (): typeof latest => latest;

/** From now until its reply, what this page does is taken to be the action's doing. */
export function beginAction(harness: Core, scope: RequestScope, page: Page | undefined): void {
  if (!isInstalled) tryHook('popups', () => install(harness));
  isInstalled = true;
  if (latest?.scope !== scope) latest = { cursor: harness.trace.cursor, scope };
  if (!page || scope.action?.page === page) return;
  scope.action = { page, polled: harness.trace.polledChannels(page.id, RECENT_MS) };
  if (scope.effects) scope.effects.pageLogsFrom = page.id;
  harness.requests.suspect(scope, page.id);
}

function install({ requests, dialogs }: Core): void {
  const pageInUse = (): Page | undefined => {
    const page = requests.current('suspected')?.action?.page;
    return page && !page.contents.isDestroyed() ? page : undefined;
  };
  const standIn = (holder: object, method: string, answer: (page: Page) => unknown): void => {
    const ask = Reflect.get(holder, method) as () => unknown;
    Object.assign(holder, {
      [method]() {
        const page = pageInUse();
        return (page && answer(page)) ?? ask.call(holder);
      },
    });
  };
  standIn(webContents, 'getFocusedWebContents', ({ contents }) => contents);
  standIn(BrowserWindow, 'getFocusedWindow', ({ contents }) => {
    const owner = ownerOf(contents);
    return owner instanceof BrowserWindow ? owner : undefined;
  });
  standIn(BaseWindow, 'getFocusedWindow', ({ contents }) => ownerOf(contents));

  const { popup } = Menu.prototype;
  Menu.prototype.popup = function (this: Menu, options?: PopupOptions) {
    const scope = requests.current('traced');
    if (!scope?.action) return popup.call(this, options);
    const { page } = scope.action;
    const shown = { buttons: labelsIn(this) };
    const path = dialogs.waiting().find(({ method }) => method === 'popup')?.answer as string[] | undefined;
    let item: MenuItem | undefined;
    try {
      item = path && findItem(this, path).item;
      dialogs.answer(scope, 'popup', shown);
    } catch (error) {
      dialogs.cancel(scope, 'popup', shown, asFailure(error));
    }
    // As with a person, the choice comes after `popup` has returned.
    setImmediate(() => {
      if (item) clickItem(item, page);
      this.emit('menu-will-close', {});
      options?.callback?.();
    });
  };
}
