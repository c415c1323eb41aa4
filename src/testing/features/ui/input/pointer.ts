// Click, hover and scroll.
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { advice, mention } from '../../../../shared/advice.js';
import { invalid } from '../../../../shared/failure.js';
import type { Handle } from '../dom.js';
import { inWords } from '../locate.js';
import type { ScrollPosition } from '../outputs.js';
import { nextFrames } from '../retryOnPage.js';
import type { ActionAttempt } from './actionAttempt.js';
import { clickMouse, moveMouse, turnWheel, type Click } from './mouse.js';
import { reach } from './reach.js';

export const EDGES = ['top', 'bottom', 'left', 'right'] as const;

export interface Scroll {
  dx?: number;
  dy?: number;
  to?: (typeof EDGES)[number];
}

const SCROLL_PATIENCE_MS = 1500;
const STILL_MS = 50;

export async function click(attempt: ActionAttempt, how: Click): Promise<void> {
  const { dom, locator = {} } = attempt;
  const target = await attempt.find();
  const element = (await dom.find(target.frameId, 'toggleIn', target))?.[0] ?? target;
  const verb = how.button === 'left' && (await dom.on(element, 'opensPicker'));
  if (verb) {
    throw invalid(
      'wrong-action',
      `A click on ${inWords(locator)} opens a native pop-up, which would take the person's mouse.`,
      verb === 'select'
        ? advice`Use ${mention('POST /ui/select')} on the <select>, with {"value":"…"}.`
        : advice`Use ${mention('POST /ui/fill')}, with {"text":"#ff8800"}.`,
    );
  }
  const point = await attempt.reach(element);
  await attempt.perform(
    async () => {
      // What the mouse is over often changes shape.
      await Promise.race([moveMouse(dom, point), nextFrames(dom)]);
      await nextFrames(dom);
      const aim = await reach(dom, element, true);
      await clickMouse(dom, 'point' in aim ? aim.point : point, how);
    },
    { input: 'press' },
  );
  attempt.report.checked = await dom.on(element, 'isChecked');
}

/** A disabled button may well have a tooltip. */
export async function hover(attempt: ActionAttempt): Promise<void> {
  const point = await attempt.reach(await attempt.find(), false);
  await attempt.perform(() => moveMouse(attempt.dom, point), { input: 'hover' });
  attempt.hoveredAt = point;
}

export async function scroll(attempt: ActionAttempt, { dx = 0, dy = 0, to }: Scroll): Promise<void> {
  const { dom } = attempt;
  const element = attempt.locator
    ? await attempt.find(true)
    : ((await dom.find((await dom.frames()).top, 'mainScroller'))?.[0] as Handle);
  if (!attempt.locator) attempt.locator = { selector: await dom.on(element, 'selectorOf') };
  // Found first, since a list may drop the target as it scrolls.
  const scroller = (await dom.find(element.frameId, 'scrollerFor', element))?.[0] as Handle;
  if (dx === 0 && dy === 0 && !to) {
    await dom.on(element, 'reveal');
    await attempt.reach(element, false);
    await attempt.perform(async () => {});
    return void (attempt.report.position = await dom.on(scroller, 'scrollPosition'));
  }

  const point = await attempt.reach(element, false);
  const before = await dom.on(scroller, 'scrollPosition');
  // An editor that does its own scrolling has no range to tell.
  const far = Math.max(before.maxTop, before.maxLeft) || 1e6;
  const [x, y] = to ? { top: [0, -far], bottom: [0, far], left: [-far, 0], right: [far, 0] }[to] : [dx, dy];
  await attempt.perform(() => turnWheel(dom, point, x as number, y as number));
  attempt.report.position = await restingPosition(attempt, scroller);
}

async function restingPosition({ dom }: ActionAttempt, scroller: Handle): Promise<ScrollPosition> {
  const patience = dom.deadline.within(SCROLL_PATIENCE_MS);
  for (let last; ; await delay(STILL_MS)) {
    const position = await dom.on(scroller, 'scrollPosition');
    if (isDeepStrictEqual(position, last) || patience.remaining < 2 * STILL_MS) return position;
    last = position;
  }
}
