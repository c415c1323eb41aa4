// A person who clicks has given the window the focus, can pick from a pop-up, and holds a button down for the system's
// drags. An action has to do without these.
import { BaseWindow, BrowserWindow, Menu, webContents, type Item, type MenuItem, type PopupOptions } from 'electron';
import { asFailure, conflict } from '../../../../shared/failure.js';
import { tryHook } from '../../../core/degradation.js';
import { wrapMethod } from '../../../core/dormantHook.js';
import type { Core } from '../../../core/feature.js';
import { trafficOf } from '../../../core/ipc/attribution.js';
import type { Page } from '../../../core/pages/page.js';
import { ownerOf } from '../../../core/pages/placement.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import { POPUPS } from '../../dialogs/dialogMethods.js';
import { dialogsFeature } from '../../dialogs/setup.js';
import { traceFeature } from '../../trace/setup.js';
import { clickItem, findItem, labelsIn } from '../menu/menuItems.js';

/** Long enough for most handlers, so that the next snapshot shows what an action did. */
export const CALLS_PATIENCE_MS = 500;
const RECENT_MS = 2000;

/** It outlasts the reply, as the action's timers do. */
const actedIn = new WeakMap<RequestScope, Page>();
let isInstalled = false;
let latest: { cursor: number; scope: RequestScope } | undefined;

/** The latest action, with the trace's cursor from just before it. */
export const latestAction = (): typeof latest => latest;

/** From now until its reply, what this page does is taken to be the action's doing. */
export function beginAction(core: Core, scope: RequestScope, page: Page | undefined): void {
  if (!isInstalled) tryHook(POPUPS, () => install(core));
  isInstalled = true;
  const trace = core.get(traceFeature);
  if (latest?.scope !== scope) latest = { cursor: trace.buffer.cursor, scope };
  if (!page || actedIn.get(scope) === page) return;
  actedIn.set(scope, page);
  trafficOf(scope).page = { window: page.id, given: 'input', polled: trace.polledChannels(page.id, RECENT_MS) };
}

function install({ requests, pages, get }: Core): void {
  const dialogs = get(dialogsFeature);
  const pageInUse = (): Page | undefined => {
    const scope = requests.current('suspected');
    const page = scope && actedIn.get(scope);
    return page && !page.contents.isDestroyed() ? page : undefined;
  };
  const stub = (holder: object, method: string, answer: (page: Page) => unknown): void =>
    wrapMethod(holder, method, (_label, ask) => {
      const page = pageInUse();
      return (page && answer(page)) ?? ask.call(holder);
    });
  stub(webContents, 'getFocusedWebContents', ({ contents }) => contents);
  stub(BrowserWindow, 'getFocusedWindow', ({ contents }) => {
    const owner = ownerOf(contents);
    return owner instanceof BrowserWindow ? owner : undefined;
  });
  stub(BaseWindow, 'getFocusedWindow', ({ contents }) => ownerOf(contents));

  // `startDrag` would hold the main thread until the person's own button comes up.
  const stubDrags = ({ contents }: Page): void =>
    wrapMethod(Object.getPrototypeOf(contents), 'startDrag', (_label, startDrag, self, args) => {
      const scope = requests.current('suspected');
      if (!scope || pageInUse()?.contents !== self) return startDrag.apply(self, args);
      const [{ file, files = [file] }] = args as [Item];
      scope.failure ??= conflict(
        'drop-refused',
        `The app called startDrag with ${JSON.stringify(files)}. That needs the person's own mouse, and was not run.`,
        'To drop those in a window, send them as "files" of a drag.',
      );
      return undefined;
    });
  const [anyPage] = pages.all();
  if (anyPage) stubDrags(anyPage);
  else pages.once('added', stubDrags);

  const { popup } = Menu.prototype;
  Menu.prototype.popup = function (this: Menu, options?: PopupOptions) {
    const scope = requests.current('traced');
    const page = scope && actedIn.get(scope);
    if (!page) return popup.call(this, options);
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
