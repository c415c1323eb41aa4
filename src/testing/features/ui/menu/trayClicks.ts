import { Menu, screen, Tray } from 'electron';
import { z } from 'zod';
import { ok } from '../../../../ipc/envelope.js';
import { advice, mention } from '../../../../shared/advice.js';
import { conflict, Failure, notFound, type Reply } from '../../../../shared/failure.js';
import { peek } from '../../../../shared/values/peek.js';
import { wrapMethod } from '../../../core/dormantHook.js';
import { trafficOf } from '../../../core/ipc/attribution.js';
import type { Page } from '../../../core/pages/page.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import type { Context } from '../../../core/routing/route.js';
import { appThrew } from '../appThrew.js';
import { beginAction, CALLS_PATIENCE_MS } from '../input/focusAndMenuStubs.js';
import { awaitAnswer, clickedItem, clickPath } from './applicationMenu.js';
import { CLICK_EVENTS, findTray, howToClick, mentionClick, menuSetOn } from './findTray.js';
import type { ClickEvent, WhichTray } from './findTray.js';
import { describeMenu, menuEntry, NO_KEYS, type Path } from './menuItems.js';
import { menuOfTray, type KnownTray } from './trays.js';

/** How long a listener may take to pop up a menu that the caller expects. */
const POP_UP_PATIENCE_MS = 2000;

export const iconReport = clickedItem.partial().extend({
  events: z.enum(CLICK_EVENTS).array().optional(),
  menu: menuEntry.array().optional(),
  hint: z.string().optional(),
});

interface Shown {
  menu: Menu;
  onClose?: unknown;
}

/** Who takes the menus that a request pops up, in the screen's place. */
const takers = new WeakMap<RequestScope, (shown: Shown) => void>();
let takesPopUps = false;

function takePopUps({ requests }: Context): void {
  if (takesPopUps) return;
  takesPopUps = true;
  const divert = (holder: object, method: string, read: (self: unknown, first: unknown) => Partial<Shown>): void =>
    wrapMethod(holder, method, (_, original, self, args) => {
      const scope = requests.current('traced');
      const take = scope && takers.get(scope);
      const { menu, onClose } = read(self, args[0]);
      return take && menu ? take({ menu, onClose }) : original.apply(self, args);
    });
  divert(Tray.prototype, 'popUpContextMenu', (tray, given) => ({
    menu: given instanceof Menu ? given : (menuOfTray(tray as Tray) ?? undefined),
  }));
  divert(Menu.prototype, 'popup', (menu, options) => ({
    menu: menu as Menu,
    onClose: peek(options, 'callback'),
  }));
}

/** A person who uses the tray has given no window the focus. So `focused` is only one that the caller has named. */
async function beginTrayAction(context: Context, scope: RequestScope): Promise<{ focused?: Page; page?: Page }> {
  const { pages, window, deadline } = context;
  const focused = window === undefined ? undefined : await pages.find({ window, deadline });
  const page = focused ?? pages.default();
  beginAction(context, scope, focused);
  if (page) trafficOf(scope).page ??= { window: page.id, given: 'code' };
  return { focused, page };
}

export function clickTrayMenu(
  context: Context,
  which: WhichTray,
  path: Path,
): Promise<Reply<z.output<typeof clickedItem>>> {
  return context.requests.run(context, async (scope) => {
    const known = await findTray(context, which);
    const menu = menuSetOn(known, path) ?? new Menu();
    const { focused, page } = await beginTrayAction(context, scope);
    const report = clickPath(context, scope, menu, path, focused, mention('GET /ui/menu', { tray: known.id }));
    await awaitAnswer(context, scope, page);
    return { ...ok(report()), meta: { tray: known.id } };
  });
}

/** Why a person on this system could not set this event off, if they could not. */
function whyNotSent(event: ClickEvent, { tray, menu }: KnownTray): string | undefined {
  const { platform } = process;
  if (platform === 'linux' && event !== 'click') return `Linux sends no ${event} for a person.`;
  if (platform === 'win32' && event === 'right-click' && menu) return 'For a person, Windows opens the menu instead.';
  if (platform === 'darwin' && event === 'middle-click') return 'macOS sends no middle-click for a person.';
  return event === 'double-click' && tray.getIgnoreDoubleClickEvents() ? 'This tray ignores double clicks.' : undefined;
}

export function clickIcon(
  context: Context,
  which: WhichTray,
  event: ClickEvent,
  path: Path | undefined,
): Promise<Reply<z.output<typeof iconReport>>> {
  const { requests, deadline, redactor } = context;
  return requests.run(context, async (scope) => {
    const known = await findTray(context, which);
    const { tray, id } = known;
    const isHeard = tray.listenerCount(event) > 0;
    const opensOwnMenu = event === 'right-click' || (event === 'click' && !isHeard);
    if (!isHeard && !(opensOwnMenu && known.menu)) throw unheard(known, event);
    const { focused, page } = await beginTrayAction(context, scope);
    const inApp = (what: string, work: () => unknown): void => {
      try {
        requests.within(scope, work);
      } catch (thrown) {
        throw appThrew('listener-threw', `A listener for ${what}`, thrown);
      }
    };

    // The first half of a double click is a click.
    const events = [...(event === 'double-click' ? ['click' as const] : []), event].filter((name) =>
      tray.listenerCount(name),
    );
    const hint = isHeard ? whyNotSent(event, known) : undefined;
    const poppedUp = Promise.withResolvers<void>();
    let shown: Shown | undefined;
    takePopUps(context);
    takers.set(scope, (given) => ((shown = given), poppedUp.resolve()));
    try {
      for (const name of events) {
        if (tray.isDestroyed()) break;
        const position = name === 'click' ? [screen.getCursorScreenPoint()] : [];
        inApp(name, () => tray.emit(name, { ...NO_KEYS }, tray.getBounds(), ...position));
      }
      const ownMenu = opensOwnMenu ? menuOfTray(tray) : undefined;
      if (isHeard && !shown && (path || event === 'right-click'))
        await deadline.within(path && !ownMenu ? POP_UP_PATIENCE_MS : CALLS_PATIENCE_MS).wait(poppedUp.promise);
      shown ??= ownMenu ? { menu: ownMenu } : undefined;
      if (!shown) await awaitAnswer(context, scope, page);
    } finally {
      takers.delete(scope);
    }
    const reply = (data: object): Reply<z.output<typeof iconReport>> => ({
      ...ok({ events: events.length > 0 ? events : undefined, ...data, hint }),
      meta: { tray: id },
    });
    if (!shown && !path) return reply({});
    if (!shown)
      throw notFound('no-menu', `The ${event} on tray ${id} popped up no menu.`, 'Try the other button.', {
        mayHaveRun: true,
      });

    const { menu, onClose } = shown;
    inApp('menu-will-show', () => menu.emit('menu-will-show', {}));
    const listed = path ? undefined : describeMenu(menu, redactor);
    let report: (() => object) | undefined;
    try {
      report = path && clickPath(context, scope, menu, path, focused, mentionClick(known, event));
    } catch (error) {
      throw error instanceof Failure && isHeard ? error.with({ mayHaveRun: true }) : error;
    } finally {
      inApp('menu-will-close', () => (menu.emit('menu-will-close', {}), typeof onClose === 'function' && onClose()));
    }
    await awaitAnswer(context, scope, page);
    return reply(report?.() ?? { menu: listed });
  });
}

function unheard(known: KnownTray, event: ClickEvent): Failure {
  const click = howToClick(known);
  return conflict(
    'wrong-action',
    `Nothing listens for a ${event} on tray ${known.id}.`,
    click ? advice`The app listens for ${click}.` : 'It listens for no click at all.',
  );
}
