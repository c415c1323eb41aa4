// Drags with the mouse. Whether one turns into an HTML drag is up to the page.
import { advice, mention } from '../../../../shared/advice.js';
import { conflict } from '../../../../shared/failure.js';
import type { Point } from '../inspector/aim.page.js';
import type { Frame } from '../scene/frame.js';
import { placementOf, type Spot } from '../targets/spot.js';
import { settle, type ActionAttempt, type Found } from './actionAttempt.js';
import { HtmlDrag, makeRoom, notDropped, rest } from './htmlDrag.js';
import type { Modifier } from './keys.js';
import { dragMouse } from './mouse.js';
import { approach } from './pointer.js';
import { blocked, reach, reachAsScrolled, type Reached } from './reach.js';

export interface Drag {
  from: Spot;
  to?: Spot;
  /** In place of `to`. */
  by?: Point;
  modifiers: Modifier[];
}

/** A page follows a drag by the frame, and many begin one only at the second move. */
const STEPS = 6;
/** Past the distance at which Chromium, and the usual libraries, take a press for a drag. */
const NUDGE = 12;

const between = (start: Point, end: Point, share: number): Point => ({
  x: start.x + (end.x - start.x) * share,
  y: start.y + (end.y - start.y) * share,
});

export async function drag(attempt: ActionAttempt, { from, to, by, modifiers }: Drag): Promise<void> {
  const { scene } = attempt;
  const goal = to && (await attempt.locate(to));
  const source = await attempt.find(from);
  attempt.report.to = goal?.description;
  if (goal) await attempt.reach(goal, false);
  const start = await attempt.reach(source);
  // It is aimed at now, as a person would. Later the page moves things about, and puts what is dragged over them.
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
  const pointer = new Pointer(top, source.element.frame, start.point, modifiers);

  const carry = async (): Promise<void> => {
    if (!(await pointer.press())) return;
    const length = Math.hypot(heading.x - start.point.x, heading.y - start.point.y);
    await pointer.moveTo(between(start.point, heading, Math.min(0.5, NUDGE / length)));
    const end = goal && (inView && 'point' in inView ? inView : await scrollTo(attempt, goal));
    const nudged = pointer.at;
    for (let step = 1; step <= STEPS; step++)
      await pointer.moveTo(between(nudged, end ? inSourcePage(end) : moved, step / STEPS));
    await pointer.release(goal?.element.frame ?? source.element.frame, end?.point ?? moved);
  };
  const gestures = await withoutSystemDrags(attempt, () =>
    attempt.perform(() => carry().finally(() => pointer.letGo()), { input: 'grab' }, frames),
  );
  if (pointer.html && !gestures.some(({ hadDrop }) => hadDrop)) throw notDropped(goal?.locator, 'what was dragged');
}

/** `startDrag` hands files to the system, which would hold the main thread until the person's own button comes up. */
async function withoutSystemDrags<Result>({ top, scope }: ActionAttempt, work: () => Promise<Result>): Promise<Result> {
  const { contents } = top.page;
  const own = Object.getOwnPropertyDescriptor(contents, 'startDrag');
  contents.startDrag = ({ file, files = [file] }) => {
    scope.failure ??= conflict(
      'drop-refused',
      `The app called startDrag with ${JSON.stringify(files)}. That needs the person's own mouse, and was not run.`,
      'To drop those in a window, send them as "files".',
    );
  };
  try {
    return await work();
  } finally {
    if (own) Object.defineProperty(contents, 'startDrag', own);
    else Reflect.deleteProperty(contents, 'startDrag');
  }
}

/** For a goal that is too far from the start for both to be in view. */
async function scrollTo({ scene }: ActionAttempt, goal: Found): Promise<Reached> {
  const aim = await reach(scene, goal, false);
  if ('obstacle' in aim) throw blocked(goal.locator, aim.obstacle);
  await settle([goal.element.frame]);
  return aim;
}

/** The mouse, from the press to the release. */
class Pointer {
  html?: HtmlDrag;
  private isDown = false;
  private readonly intercepted: ReturnType<typeof HtmlDrag.intercept>;

  constructor(
    private readonly top: Frame,
    private readonly source: Frame,
    public at: Point,
    private readonly modifiers: Modifier[],
  ) {
    this.intercepted = HtmlDrag.intercept(top, modifiers);
  }

  /** False if the press has missed, and was kept from the page. */
  async press(): Promise<boolean> {
    await approach(this.source, this.at);
    this.isDown = true;
    await dragMouse(this.top, 'mousePressed', this.at, this.modifiers);
    await settle([this.source]);
    const { missed, hadPress } = await this.source.call('gesture');
    return !missed && hadPress === true;
  }

  async moveTo(point: Point): Promise<void> {
    this.at = point;
    await (this.html ? this.html.moveTo(this.top, point) : dragMouse(this.top, 'mouseMoved', point, this.modifiers));
    await makeRoom(this.source);
    if (this.html || !(await this.source.call('gesture')).isDragging) return;
    this.html = await this.top.link.deadline.enforce(this.intercepted.begun, () =>
      conflict(
        'interrupted',
        'The page began a drag, and Chromium did not hand it over.',
        advice`See ${mention('GET /ui/snapshot')}.`,
      ),
    );
  }

  /** `point` is in the page of `goal`. */
  async release(goal: Frame, point: Point): Promise<void> {
    if (this.html) await this.html.drop(goal, point);
    else {
      await rest(this.source, () => dragMouse(this.top, 'mouseMoved', this.at, this.modifiers));
      await dragMouse(this.top, 'mouseReleased', this.at, this.modifiers);
    }
    this.isDown = false;
  }

  /** However the drag has ended, the page must not be left in the middle of it. */
  async letGo(): Promise<void> {
    this.intercepted.stop();
    if (this.isDown) await (this.html?.cancel() ?? dragMouse(this.top, 'mouseReleased', this.at, this.modifiers));
  }
}
