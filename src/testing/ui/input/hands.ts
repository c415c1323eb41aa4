import { setTimeout as delay } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import { ok } from '../../../ipc/envelope.js';
import { asCause, type EffectOptions } from '../../causes/asCause.js';
import type { Cause } from '../../causes/cause.js';
import { now } from '../../clock.js';
import { Failure } from '../../failure.js';
import type { Harness } from '../../harness.js';
import type { Context, Reply } from '../../operations/operation.js';
import { roundMs } from '../../traffic/stats.js';

import { ProtocolError, type Dom, type Handle } from '../dom.js';
import type { Obstacle, Point } from '../inspector/aim.page.js';
import { Finder, windowFor, type Locator } from '../locate.js';
import { nextFrames, NotYet, turns, visit } from '../visit.js';
import { noteHover, restoreHover } from './hovering.js';
import { blocked, reach } from './reach.js';
import { beginAction } from './standIns.js';

/** Long enough for most handlers, so that the next snapshot shows the result. */
const CALLS_PATIENCE_MS = 500;

/** Runs an action, again and again until its target can take it. */
export function act(
  { harness, window, deadline }: Context,
  options: EffectOptions,
  locator: Locator | undefined,
  action: (hands: Hands) => Promise<void>,
): Promise<Reply> {
  const { pages } = harness;
  return asCause(harness, deadline, options, (cause) => {
    const startedAt = now();
    const target = { window: windowFor(pages, locator, window), deadline };
    return visit(pages, { ...target, intent: 'act', isPatient: true }, async (dom) => {
      const hands = new Hands(harness, cause, dom, locator);
      await turns.take(dom.page, deadline, () => hands.attempt(action));
      return { ...ok(hands.report), meta: { window: dom.page.id, ms: roundMs(now() - startedAt) } };
    });
  });
}

/** One attempt at an action. */
export class Hands {
  /** The reply's `data`. */
  readonly report: Record<string, unknown> = {};
  /** Where a hover has left the mouse. */
  hoveredAt?: Point;
  private hasActed = false;
  private readonly fileChoices: Promise<unknown>[] = [];

  constructor(
    readonly harness: Harness,
    readonly cause: Cause,
    readonly dom: Dom,
    public locator: Locator | undefined,
  ) {}

  async attempt(action: (hands: Hands) => Promise<void>): Promise<void> {
    const { page } = this.dom;
    const { document } = page;
    try {
      await action(this);
    } catch (error) {
      if (error instanceof NotYet) await restoreHover(this.dom);
      const isGone = error instanceof Failure && ['navigated', 'no-window'].includes(error.reply.reason);
      // That the page, or a frame, has gone is the result of many a click.
      const isResult = this.hasActed && (isGone || error instanceof ProtocolError);
      if (!isResult) throw error instanceof Failure ? error.with({ mayHaveRun: this.hasActed }) : error;
    }
    noteHover(page, this.hoveredAt, document);
    await this.settle();
    if (page.status === 'closed') this.report.closed = true;
    else if (page.document !== document || page.status === 'loading') this.report.navigated = true;
  }

  async find(): Promise<Handle> {
    const finder = new Finder(this.dom, this.harness.redactor);
    const element = await finder.one(this.locator as Locator);
    const { selector, text } = await finder.describe(element);
    this.report.target = { selector, text };
    return element;
  }

  async reach(element: Handle, needsEnabled = true): Promise<Point> {
    const aim = await reach(this.dom, element, needsEnabled);
    if ('obstacle' in aim) throw this.notYet(aim.obstacle);
    return aim.point;
  }

  notYet(obstacle: Obstacle): NotYet {
    return new NotYet(blocked(this.locator ?? {}, { ...obstacle, how: this.harness.redactor.text(obstacle.how) }));
  }

  /** Sends input. A click that would miss `guarded` is kept from the page, and the attempt counts for nothing. */
  async perform(input: () => Promise<void>, guarded?: Handle): Promise<void> {
    const { dom, cause } = this;
    const frames = [...(await dom.frames()).parents.keys()];
    const { devtools } = dom.page;
    try {
      devtools.on('Page.fileChooserOpened', this.chooseFiles);
      await Promise.all([
        ...frames.map((frameId) =>
          dom.call(frameId, 'watch', cause.mark, frameId === guarded?.frameId ? guarded : undefined),
        ),
        dom.send('Page.enable', {}),
        dom.send('Page.setInterceptFileChooserDialog', { enabled: true }),
      ]);
      const hadActed = this.hasActed;
      this.hasActed = true;
      beginAction(this.harness, cause, dom.page);
      await input();
      const gesture = guarded && (await dom.call(guarded.frameId, 'gesture'));
      if (gesture?.slipped)
        this.report.hint =
          'The target moved while the button was down, so it got no click event. Click again if it needs one.';
      if (guarded && gesture?.missed) {
        this.hasActed = hadActed;
        await this.reach(guarded);
        throw this.notYet({ reason: 'covered', how: 'moves away, or is covered, as the mouse comes to it' });
      }
      await this.awaitCalls();
      await Promise.all(this.fileChoices);
    } finally {
      devtools.off('Page.fileChooserOpened', this.chooseFiles);
      dom.post('Page.setInterceptFileChooserDialog', { enabled: false });
      dom.post('Page.disable');
      for (const frameId of frames) dom.call(frameId, 'unwatch').catch(() => {});
    }
  }

  /** The page's own file picker is served as `showOpenDialog` is. */
  private readonly chooseFiles = ({ backendNodeId }: Protocol.Page.FileChooserOpenedEvent): void => {
    const options = { title: "The page's file picker" };
    const { filePaths: files } = this.harness.dialogs.answer(this.cause, 'showOpenDialog', options) as {
      filePaths: string[];
    };
    if (!backendNodeId || files.length === 0) return;
    this.fileChoices.push(this.dom.send('DOM.setFileInputFiles', { backendNodeId, files }).catch(() => {}));
  };

  private async awaitCalls(): Promise<void> {
    const { dom, cause } = this;
    const patience = dom.deadline.within(CALLS_PATIENCE_MS);
    await nextFrames(dom);
    while (cause.pending > 0 && !patience.passed) {
      while (cause.pending > 0 && !patience.passed) await delay(5);
      await nextFrames(dom);
    }
  }

  /** Electron tells of a closed window or a navigation a moment after the protocol has lost the page. */
  private async settle(): Promise<void> {
    const { page, deadline } = this.dom;
    if (page.status === 'ready') await deadline.within(CALLS_PATIENCE_MS).race(page.probe(), () => {});
  }
}
