import { advice, mention } from '../../../../shared/advice.js';
import { conflict, Failure, type Reply } from '../../../../shared/failure.js';
import type { Core } from '../../../core/feature.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import type { Context } from '../../../core/routing/route.js';
import type { Obstacle, Point } from '../inspector/aim.page.js';
import type { Gesture, Guard } from '../inspector/gesture.page.js';
import type { Asked } from '../inspector/identity.page.js';
import type { ActionReport } from '../outputs.js';
import { replyFromPage } from '../replyFromPage.js';
import { NotYet, type Wake } from '../retryOnPage.js';
import { ProtocolError, type Frame } from '../scene/frame.js';
import type { Scene } from '../scene/scene.js';
import { Finder } from '../targets/finder.js';
import { inWords, type Locator } from '../targets/locator.js';
import { staleRef } from '../targets/refs.js';
import { placeInWindow, requireWithin, type Place, type Spot } from '../targets/spot.js';
import { whileDrawing } from '../wake.js';
import { FileChoosers } from './fileChoosers.js';
import { beginAction, CALLS_PATIENCE_MS } from './focusAndMenuStubs.js';
import { noteHover, restoreHover } from './hovering.js';
import { noteKeyboard, topWithKeyboard } from './keyboardFocus.js';
import { blocked, interrupted, nowhereToType, reach, type Reached } from './reach.js';

/** Runs an action, again and again until its target can take it. */
export function act(
  context: Context,
  locator: Locator | undefined,
  action: (attempt: ActionAttempt) => Promise<void>,
): Promise<Reply<ActionReport>> {
  return context.requests.run(context, (scope) =>
    replyFromPage(context, locator, { intent: 'act', isPatient: true, isExclusive: true }, async (scene, wake) => {
      const attempt = new ActionAttempt(context, scope, scene, wake, locator);
      await attempt.run(action);
      return attempt.report;
    }),
  );
}

const noTarget = (): { element?: number } => ({});
/** The id of the element that a request has acted on. */
export const targetOf = (scope: RequestScope): ReturnType<typeof noTarget> => scope.data(noTarget);

/** An element that an action has found, with how to speak of it. */
export interface Found extends Place {
  locator: Locator;
  asked: Asked;
  description: NonNullable<ActionReport['target']>;
}

interface Performing {
  /** What would miss the target is kept from the page, and the attempt counts for nothing. */
  guard?: Pick<Guard, 'input' | 'isText'>;
  /** What comes first, and is not yet the action. If the target goes in answer to it, nothing has been done. */
  approach?(): Promise<void>;
  /** Those that the input may come to. */
  frames?: Frame[];
}

/** One attempt at an action. */
export class ActionAttempt {
  /** The reply's `data`. */
  readonly report: ActionReport = {};
  /** Of the page that gets the input. */
  top: Frame;
  /** Where a hover has left the mouse. */
  hoveredAt?: Point;
  private document: number;
  private hasActed = false;
  private target?: Found;

  constructor(
    readonly core: Core,
    readonly scope: RequestScope,
    readonly scene: Scene,
    private readonly wake: Wake,
    public locator: Locator | undefined,
  ) {
    this.top = topWithKeyboard(scene);
    this.document = this.top.page.document;
  }

  async run(action: (attempt: ActionAttempt) => Promise<void>): Promise<void> {
    try {
      await action(this);
    } catch (error) {
      if (error instanceof NotYet) await Promise.all(this.scene.tops.map(restoreHover));
      const isGone = error instanceof Failure && ['navigated', 'no-window'].includes(error.reply.reason);
      // That the page, or a frame, has gone is the result of many a click.
      const isResult = this.hasActed && (isGone || error instanceof ProtocolError);
      if (!isResult) throw error instanceof Failure ? error.with({ mayHaveRun: this.hasActed }) : error;
    }
    const { page } = this.top;
    this.scene.subject = page;
    for (const top of this.scene.tops)
      noteHover(top.page, top === this.top ? this.hoveredAt : undefined, this.document);
    // Electron tells of a closed window or a navigation a moment after the protocol has lost the page.
    if (page.status === 'ready') await this.scene.deadline.within(CALLS_PATIENCE_MS).wait(page.probe());
    if (page.status === 'closed') this.report.closed = true;
    else if (page.document !== this.document || page.status === 'loading') this.report.navigated = true;
  }

  /** The input will go to this page. */
  async enter(top: Frame): Promise<void> {
    if (top !== this.top) this.document = top.page.document;
    this.top = top;
    if (this.scene.tops.length > 1) await this.wake(top, 'act');
  }

  /** Finds the action's target. */
  async find(spot: Spot = { locator: this.locator }, mayHaveChanged = false): Promise<Found> {
    const target = (this.target = await this.locate(spot, mayHaveChanged));
    this.locator = target.locator;
    this.report.target = target.description;
    targetOf(this.scope).element = target.element.id;
    await this.enter(target.element.frame.top);
    return target;
  }

  async locate({ locator, position }: Spot, mayHaveChanged = false): Promise<Found> {
    const finder = new Finder(this.scene, this.core.redactor);
    const place = locator
      ? { element: await finder.one(locator), position }
      : await placeInWindow(this.scene, position as Point);
    const asked = locator ? finder.asked(locator, place.element) : {};
    const [{ selector, text }, isUsable] = await Promise.all([
      finder.describe(place.element),
      !locator?.ref || mayHaveChanged || place.element.call('isAsAsked', asked),
      locator && requireWithin(place, locator),
    ]);
    if (locator?.ref && !isUsable)
      throw staleRef(
        locator.ref,
        `means an element whose label or row has changed since. It is now ${selector}${text ? ` (${JSON.stringify(text)})` : ''}`,
      );
    return { ...place, locator: locator ?? { selector }, asked, description: { selector, text } };
  }

  async reach(place: Place | Found, needsEnabled = true): Promise<Reached> {
    const aim = await reach(this.scene, place, needsEnabled);
    if ('obstacle' in aim) throw this.notYet(aim.obstacle, 'locator' in place ? place.locator : undefined);
    return aim;
  }

  notYet(obstacle: Obstacle, locator = this.locator): NotYet {
    return new NotYet(blocked(locator ?? {}, { ...obstacle, how: this.core.redactor.text(obstacle.how) }));
  }

  framesOf(...tops: Frame[]): Frame[] {
    return this.scene.frames.filter(({ top }) => tops.includes(top));
  }

  /** Sends input, and tells what each frame saw of it. */
  async perform(input: () => Promise<void>, how: Performing = {}): Promise<Gesture[]> {
    const { core, scope, target, top } = this;
    const { guard, approach, frames = this.framesOf(top) } = how;
    const isPress = guard?.input === 'press' || guard?.input === 'grab';
    // A press on a frame's element goes to the frame, which may be one that cannot be watched.
    const isForTarget = target && isPress && !(await target.element.call('holdsFrame'));
    const fileChoosers = new FileChoosers(core, scope, frames);
    const watch = (frame: Frame): Promise<void> =>
      frame === target?.element.frame
        ? frame.call('watch', scope.id, guard && { ...guard, ...target.asked }, target.element)
        : frame.call('watch', scope.id, guard && { ...guard, isElsewhere: isForTarget });
    try {
      const [isTooEarly] = await Promise.all([
        top.call('isHoldingPaint'),
        ...frames.map(watch),
        fileChoosers.intercept(),
      ]);
      if (isTooEarly) throw this.notYet({ reason: 'not-visible', how: 'is not visible: its page has yet to be drawn' });
      if (scope.isDisowned) return [];
      beginAction(core, scope, top.page);
      if (approach) await core.requests.within(scope, approach);
      const hadActed = this.hasActed;
      this.hasActed = true;
      if (guard?.input !== 'hover') noteKeyboard(top.page);
      await core.requests.within(scope, input);
      const gestures = await Promise.all(frames.map((frame) => frame.call('gesture')));
      if (gestures.some(({ missed }) => missed)) {
        this.hasActed = hadActed;
        if (target) await this.reach(target, guard?.input !== 'hover');
        throw this.notYet({ reason: 'covered', how: 'moves away, changes or is covered, as the input comes to it' });
      }
      if (isForTarget && !gestures.some(({ hadPress }) => hadPress))
        throw interrupted('The press has not come to the page. A before-mouse-event listener may have prevented it.');
      this.requireWhole(gestures);
      await this.awaitCalls(frames.filter((frame, index) => frame === top || gestures[index]?.hadInput));
      await fileChoosers.served();
      if (target && this.locator?.ref) target.element.frame.post('acceptLabel', target.element);
      return gestures;
    } finally {
      fileChoosers.stop();
      for (const frame of frames) frame.post('unwatch');
    }
  }

  private requireWhole(gestures: Gesture[]): void {
    const lost = gestures.reduce((sum, gesture) => sum + gesture.lost, 0);
    if (lost > 0)
      throw nowhereToType(`${lost} of the characters had nowhere to go, and were held back: the focus left the field.`);
    if (!gestures.some(({ wasCut }) => wasCut)) return;
    throw conflict(
      'interrupted',
      `The target ${inWords(this.locator ?? {})} moved or changed while the button was down, so it got the press but no click event.`,
      advice`Click again if it needs one. ${mention('GET /ui/snapshot')} shows how things stand.`,
    );
  }

  private async awaitCalls(frames: Frame[]): Promise<void> {
    const { scope } = this;
    const patience = this.scene.deadline.within(CALLS_PATIENCE_MS);
    await settle(frames);
    while (scope.isBusy && !patience.passed) {
      await scope.untilIdle(patience);
      await settle(frames);
    }
  }
}

/** Lets the frames answer the input so far. */
export const settle = (frames: Frame[]): Promise<unknown> =>
  whileDrawing(Promise.all(frames.map((frame) => frame.call('settle'))));
