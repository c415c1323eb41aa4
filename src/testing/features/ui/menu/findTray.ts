import type { Menu } from 'electron';
import { advice, mention, option, sentences, type Advice } from '../../../../shared/advice.js';
import { conflict, notFound, type Failure } from '../../../../shared/failure.js';
import { requireHooks } from '../../../core/degradation.js';
import type { Context } from '../../../core/routing/route.js';
import { findItem, shownBy, type Path } from './menuItems.js';
import { liveTrays, TRAYS, trayWatch, type KnownTray } from './trays.js';

/** The only one, or an id. */
export type WhichTray = true | number;

export const CLICK_EVENTS = ['click', 'right-click', 'double-click', 'middle-click'] as const;
export type ClickEvent = (typeof CLICK_EVENTS)[number];

const CLICK_OF: Record<ClickEvent, Record<string, unknown>> = {
  click: {},
  'right-click': { button: 'right' },
  'double-click': { count: 2 },
  'middle-click': { button: 'middle' },
};

type TrayEntry = Pick<KnownTray, 'id' | 'tooltip' | 'title'> & { listens?: ClickEvent[] };

const clicksHeardBy = ({ tray }: KnownTray): ClickEvent[] =>
  CLICK_EVENTS.filter((event) => tray.listenerCount(event) > 0);

/** Undefined if none is known. */
export function describeTrays({ redactor }: Context): TrayEntry[] | undefined {
  const shown = (text?: string): string | undefined => (text ? shownBy(redactor)(text) : undefined);
  const entries = liveTrays().map((known) => {
    const { id, tooltip, title } = known;
    const listens = clicksHeardBy(known);
    return { id, tooltip: shown(tooltip), title: shown(title), listens: listens.length > 0 ? listens : undefined };
  });
  return entries.length > 0 ? entries : undefined;
}

const unseen = (what: string): Failure =>
  conflict(
    'tray-unseen',
    `The harness started after the app was ready, so it cannot see ${what} before then.`,
    'Call startTestingServer() at the top of the main file, or start the app with: npx electron-dev-harness run -- COMMAND',
  );

export async function findTray(context: Context, which: WhichTray): Promise<KnownTray> {
  requireHooks(TRAYS);
  const { pages, deadline } = context;
  while (trayWatch.count === 0 && pages.isStarting && !deadline.passed) await pages.nextChange(deadline);
  const all = liveTrays();
  const [known, other] = which === true ? all : all.filter(({ id }) => id === which);
  if (known && !other) return known;

  const choose = advice`Choose one of data.trays with ${option('tray', 'ID')}.`;
  const more = { data: { trays: describeTrays(context) } };
  if (known) throw conflict('ambiguous-target', `The app has ${all.length} trays.`, choose, more);
  if (all.length > 0) {
    const fate = (which as number) <= trayWatch.count ? 'has been destroyed' : 'does not exist';
    throw notFound('no-tray', `Tray ${which} ${fate}.`, choose, more);
  }
  if (trayWatch.isLate) throw unseen('a tray that was made');
  throw (
    pages.whyNoWindow()?.failure ??
    notFound(
      'no-tray',
      trayWatch.count > 0
        ? 'The app has destroyed its tray.'
        : 'The app has no tray with a menu, a tooltip, a title or a listener.',
      'Do what makes one first. Some apps wait until a window is closed or minimised.',
    )
  );
}

/** How to click the icon in a way that the app listens for. A menu is most often on the right button. */
export function howToClick(known: KnownTray, path?: Path): Advice | undefined {
  const heard = clicksHeardBy(known);
  const event = heard.includes('right-click') ? 'right-click' : heard[0];
  return event && mentionClick(known, event, path);
}

export const mentionClick = ({ id }: KnownTray, event: ClickEvent, path?: Path): Advice =>
  mention('POST /ui/tray', {}, { tray: id, ...CLICK_OF[event], path });

/** Null if it is sure to have none. */
export function menuSetOn(known: KnownTray, path?: Path): Menu | null {
  if (known.menu) return known.menu;
  const click = howToClick(known, path);
  const tip = click && advice`If a click pops one up, use ${click}.`;
  if (known.menu === undefined && trayWatch.isLate) {
    const failure = unseen(`a menu that tray ${known.id} was given`);
    throw failure.with({ recovery: sentences(tip, failure.reply.recovery) });
  }
  if (tip) throw notFound('no-menu', `Tray ${known.id} has no menu set on it.`, tip);
  return null;
}

/** For a path that the application menu lacks, if a tray's has it. */
export function trayTipFor(path: Path): Advice | undefined {
  const trays = liveTrays();
  const holder = trays.find(({ menu }) => {
    try {
      return menu && findItem(menu, path);
    } catch (error) {
      return (error as Failure).reply?.reason !== 'unknown-item';
    }
  });
  const tray = trays.length === 1 || holder?.id;
  return holder && advice`It is in the tray's menu: use ${mention('POST /ui/menu', {}, { tray, path })}.`;
}

export const trayListTip = (): Advice | false =>
  liveTrays().length > 0 && advice`${mention('GET /ui/menu', { tray: true })} lists the tray's.`;
