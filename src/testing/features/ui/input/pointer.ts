// Click, hover and scroll.
import { isDeepStrictEqual } from 'node:util';
import { advice, mention } from '../../../../shared/advice.js';
import { invalid } from '../../../../shared/failure.js';
import type { Point } from '../inspector/aim.page.js';
import type { ScrollPosition } from '../outputs.js';
import type { Frame, Handle } from '../scene/frame.js';
import { inWords } from '../targets/locator.js';
import type { Spot } from '../targets/spot.js';
import { nextFrames, whileDrawing } from '../wake.js';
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

/** What the mouse is over often changes shape. */
export async function approach(frame: Frame, point: Point): Promise<void> {
  await whileDrawing(moveMouse(frame, point).then(() => frame.call('settleHover')));
}

export async function click(attempt: ActionAttempt, spot: Spot, how: Click): Promise<void> {
  const target = await attempt.find(spot);
  const { position, locator } = target;
  const element = (!position && (await target.element.call('toggleIn'))) || target.element;
  const verb = how.button === 'left' && (await element.call('opensPicker'));
  if (verb) {
    throw invalid(
      'wrong-action',
      `A click on ${inWords(locator)} opens a native pop-up, which would take the person's mouse.`,
      verb === 'select'
        ? advice`Use ${mention('POST /ui/select')} on the <select>, with {"value":"…"}.`
        : advice`Use ${mention('POST /ui/fill')}, with {"text":"#ff8800"}.`,
    );
  }
  let { point } = await attempt.reach({ element, position });
  await attempt.perform(() => clickMouse(attempt.top, point, how), {
    guard: { input: 'press' },
    async approach() {
      await approach(element.frame, point);
      const aim = await reach(attempt.scene, { element, position }, true);
      // A point of the window stays where it is, whatever moves there.
      if (spot.locator && 'point' in aim) ({ point } = aim);
    },
  });
  attempt.report.checked = await element.call('isChecked');
}

/** A disabled button may well have a tooltip. */
export async function hover(attempt: ActionAttempt, spot: Spot): Promise<void> {
  const target = await attempt.find(spot);
  const { point } = await attempt.reach(target, false);
  await attempt.perform(() => moveMouse(target.element.frame, point), { guard: { input: 'hover' } });
  attempt.hoveredAt = point;
}

export async function scroll(attempt: ActionAttempt, { dx = 0, dy = 0, to }: Scroll): Promise<void> {
  const element = attempt.locator ? (await attempt.find(undefined, true)).element : await mainScroller(attempt);
  // Found first, since a list may drop the target as it scrolls.
  const scroller = await element.call('scrollerFor');
  if (dx === 0 && dy === 0 && !to) {
    await element.call('reveal');
    await attempt.reach({ element }, false);
    await attempt.perform(async () => {});
    return void (attempt.report.position = await scroller.call('scrollPosition'));
  }

  const { point } = await attempt.reach({ element }, false);
  const before = await scroller.call('scrollPosition');
  // An editor that does its own scrolling has no range to tell.
  const far = Math.max(before.maxTop, before.maxLeft) || 1e6;
  const [x, y] = to ? { top: [0, -far], bottom: [0, far], left: [-far, 0], right: [far, 0] }[to] : [dx, dy];
  await attempt.perform(() => turnWheel(attempt.top, point, x as number, y as number));
  attempt.report.position = await restingPosition(attempt, scroller);
}

/** Of the largest view, since a toolbar is not what scrolls. */
async function mainScroller(attempt: ActionAttempt): Promise<Handle> {
  const { layers, main } = attempt.scene;
  const shown = layers.flatMap(({ page, freeArea }) => ({ top: attempt.scene.topOf(page), freeArea }));
  const top = shown.sort((a, b) => b.freeArea - a.freeArea)[0]?.top ?? main;
  await attempt.enter(top);
  const scroller = await top.call('mainScroller');
  attempt.locator = { selector: await scroller.call('selectorOf') };
  return scroller;
}

async function restingPosition({ scene, top }: ActionAttempt, scroller: Handle): Promise<ScrollPosition> {
  const patience = scene.deadline.within(Math.min(SCROLL_PATIENCE_MS, scene.deadline.remaining / 2));
  for (let last; ; await nextFrames(top)) {
    const position = await scroller.call('scrollPosition');
    if (isDeepStrictEqual(position, last) || patience.passed) return position;
    last = position;
  }
}
