// Drags with the mouse. Whether one turns into an HTML drag is up to the page.
import { setTimeout as delay } from 'node:timers/promises';
import { Failure } from '../../../../shared/failure.js';
import type { Point } from '../inspector/aim.page.js';
import { ProtocolError } from '../scene/frame.js';
import { placementOf, type Spot } from '../targets/spot.js';
import { settle, type ActionAttempt, type Found } from './actionAttempt.js';
import { DragPointer } from './dragPointer.js';
import { notDropped } from './htmlDrag.js';
import type { Modifier } from './keys.js';
import { approach } from './pointer.js';
import { blocked, interrupted, reach, reachAsScrolled, type Reached, type Reaching } from './reach.js';

export interface Drag {
  from: Spot;
  to?: Spot;
  /** In place of `to`. */
  by?: Point;
  modifiers: Modifier[];
  /** How long the button is held still first. */
  pressMs: number;
}

/** A page follows a drag by the frame, and many begin one only at the second move. */
const STEPS = 6;
/** Past the distance at which Chromium, and the usual libraries, take a press for a drag. */
const NUDGE = 9;

const between = (start: Point, end: Point, share: number): Point => ({
  x: start.x + (end.x - start.x) * share,
  y: start.y + (end.y - start.y) * share,
});

export async function drag(attempt: ActionAttempt, { from, to, by, modifiers, pressMs }: Drag): Promise<void> {
  const { scene } = attempt;
  const goal = to && (await attempt.locate(to));
  const source = await attempt.find(from);
  attempt.report.to = goal?.description;
  if (goal) await attempt.reach(goal, false);
  const start = await attempt.reach(source);
  const inView = goal && (await reachAsScrolled(scene, goal, false));

  const { top } = attempt;
  const { zoom } = placementOf(scene, top.owners.at(-1)?.frame ?? top);
  const inSourcePage = ({ inWindow }: Reached): Point => ({
    x: start.point.x + (inWindow.x - start.inWindow.x) / zoom,
    y: start.point.y + (inWindow.y - start.inWindow.y) / zoom,
  });
  const moved = { x: start.point.x + (by?.x ?? 0), y: start.point.y + (by?.y ?? NUDGE) };
  const heading = inView && 'point' in inView ? inSourcePage(inView) : moved;
  const frames = attempt.framesOf(top, goal?.element.frame.top ?? top);
  const pointer = new DragPointer(top, source.element.frame, start.point, modifiers);

  // A page that goes at the drop is a result, and one that goes before it is not.
  const cutShort = (error: unknown): never => {
    const isGone = error instanceof ProtocolError || (error instanceof Failure && error.reply.reason === 'navigated');
    throw isGone && !pointer.hasArrived
      ? interrupted('The page or its frame went away in the middle of the drag.')
      : error;
  };
  const carry = async (): Promise<void> => {
    if (!(await pointer.press())) return;
    await delay(pressMs);
    const length = Math.hypot(heading.x - start.point.x, heading.y - start.point.y);
    await pointer.moveTo(between(start.point, heading, Math.min(0.5, NUDGE / length)));
    const end = goal && (await aimAgain(attempt, goal, to as Spot, inView as Reaching));
    const nudged = pointer.at;
    for (let step = 1; step <= STEPS; step++)
      await pointer.moveTo(between(nudged, end ? inSourcePage(end) : moved, step / STEPS));
    await pointer.release(goal?.element.frame ?? source.element.frame, end?.point ?? moved);
  };
  const input = (): Promise<void> =>
    carry()
      .catch(cutShort)
      .finally(() => pointer.end());
  const how = {
    guard: { input: 'grab' },
    approach: () => approach(source.element.frame, start.point),
    frames,
  } as const;
  const gestures = await attempt.perform(input, how);
  if (pointer.html && !gestures.some(({ hadDrop }) => hadDrop)) throw notDropped(goal?.locator, 'what was dragged');
}

/**
 * A page often rearranges itself as a drag begins. From here on, what moves is only making room, and is not chased.
 * `before` is where the goal was, if it was in view.
 */
async function aimAgain(attempt: ActionAttempt, goal: Found, to: Spot, before: Reaching): Promise<Reached> {
  if (!to.locator && 'point' in before) return before;
  const now = await reachAsScrolled(attempt.scene, goal, false);
  if ('point' in now) return now;
  // What is dragged, or a sheet that catches the mouse, may lie over it.
  if ('point' in before && now.obstacle.reason !== 'not-visible') return before;
  const scrolled = await reach(attempt.scene, goal, false);
  if ('obstacle' in scrolled) throw blocked(goal.locator, scrolled.obstacle);
  await settle([goal.element.frame]);
  return scrolled;
}
