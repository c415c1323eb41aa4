import type { Protocol } from 'devtools-protocol';
import { messageOf } from '../../../../ipc/envelope.js';
import { advice, mention } from '../../../../shared/advice.js';
import { conflict, Failure, type Reply } from '../../../../shared/failure.js';
import type { Core } from '../../../core/feature.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import type { Context } from '../../../core/routing/route.js';
import { cannotAnswer } from '../../dialogs/openDialogs.js';
import { dialogsFeature } from '../../dialogs/setup.js';
import { ProtocolError, type Dom, type Handle } from '../dom.js';
import type { Obstacle, Point } from '../inspector/aim.page.js';
import type { Gesture, Guard } from '../inspector/gesture.page.js';
import type { Asked } from '../inspector/identity.page.js';
import { Finder, inWords, replyFromPage, type Locator } from '../locate.js';
import type { ActionReport } from '../outputs.js';
import { withPageLock } from '../pageLock.js';
import { staleRef } from '../refs.js';
import { nextFrames, NotYet } from '../retryOnPage.js';
import { beginAction, CALLS_PATIENCE_MS } from './focusAndMenuStubs.js';
import { noteHover, restoreHover } from './hovering.js';
import { blocked, nowhereToType, reach } from './reach.js';

const NO_HANDLES = cannotAnswer(
  'The page has opened a File System Access picker, such as showOpenFilePicker(), which can only be cancelled from outside.',
  advice`The page got an AbortError. Have a person pick the file, or call what the page does with it by ${mention('POST /test/execute')}.`,
);

/** Runs an action, again and again until its target can take it. */
export function act(
  context: Context,
  locator: Locator | undefined,
  action: (attempt: ActionAttempt) => Promise<void>,
): Promise<Reply<ActionReport>> {
  return context.requests.run(context, (scope) =>
    replyFromPage(context, locator, { intent: 'act', isPatient: true }, async (dom) => {
      const attempt = new ActionAttempt(context, scope, dom, locator);
      await withPageLock(dom.page, context.deadline, () => attempt.run(action));
      return attempt.report;
    }),
  );
}

/** One attempt at an action. */
export class ActionAttempt {
  /** The reply's `data`. */
  readonly report: ActionReport = {};
  /** Where a hover has left the mouse. */
  hoveredAt?: Point;
  private hasActed = false;
  private target?: { element: Handle; asked: Asked };
  private readonly fileChoices: Promise<unknown>[] = [];

  constructor(
    readonly core: Core,
    readonly scope: RequestScope,
    readonly dom: Dom,
    public locator: Locator | undefined,
  ) {}

  async run(action: (attempt: ActionAttempt) => Promise<void>): Promise<void> {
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

  async find(mayHaveChanged = false): Promise<Handle> {
    const finder = new Finder(this.dom, this.core.redactor);
    const element = await finder.one(this.locator as Locator);
    const asked = finder.asked(this.locator as Locator, element);
    const { ref } = this.locator as Locator;
    const [{ selector, text }, isUsable] = await Promise.all([
      finder.describe(element),
      !ref || mayHaveChanged || this.dom.on(element, 'isAsAsked', asked),
    ]);
    if (ref && !isUsable)
      throw staleRef(
        ref,
        `means an element whose label or row has changed since. It is now ${selector}${text ? ` (${JSON.stringify(text)})` : ''}`,
      );
    this.report.target = { selector, text };
    this.target = { element, asked };
    return element;
  }

  async reach(element: Handle, needsEnabled = true): Promise<Point> {
    const aim = await reach(this.dom, element, needsEnabled);
    if ('obstacle' in aim) throw this.notYet(aim.obstacle);
    return aim.point;
  }

  notYet(obstacle: Obstacle): NotYet {
    return new NotYet(blocked(this.locator ?? {}, { ...obstacle, how: this.core.redactor.text(obstacle.how) }));
  }

  /** Sends input. With `guard`, what would miss the target is kept from the page, and the attempt counts for nothing. */
  async perform(input: () => Promise<void>, guard?: Pick<Guard, 'input' | 'isText'>): Promise<void> {
    const { dom, scope, target } = this;
    const frames = [...(await dom.frames()).parents.keys()];
    const { devtools } = dom.page;
    const isElsewhere =
      target && guard?.input === 'press' && frames.length > 1 && !(await dom.on(target.element, 'holdsFrame'));
    try {
      devtools.on('Page.fileChooserOpened', this.chooseFiles).pageDomainUsers.add(this);
      await Promise.all([
        ...frames.map((frameId) =>
          dom.call(
            frameId,
            'watch',
            scope.id,
            guard && { ...guard, ...target?.asked, isElsewhere },
            frameId === target?.element.frameId ? target.element : undefined,
          ),
        ),
        dom.send('Page.enable', {}),
        dom.send('Page.setInterceptFileChooserDialog', { enabled: true }),
      ]);
      if (scope.isDisowned) return;
      const hadActed = this.hasActed;
      this.hasActed = true;
      beginAction(this.core, scope, dom.page);
      await this.core.requests.within(scope, input);
      const gestures = guard ? await Promise.all(frames.map((frameId) => dom.call(frameId, 'gesture'))) : [];
      if (gestures.some(({ missed }) => missed)) {
        this.hasActed = hadActed;
        if (target) await this.reach(target.element, guard?.input !== 'hover');
        throw this.notYet({ reason: 'covered', how: 'moves away, changes or is covered, as the input comes to it' });
      }
      this.requireWhole(gestures);
      await this.awaitCalls();
      await Promise.all(this.fileChoices);
      if (target && this.locator?.ref) dom.on(target.element, 'acceptLabel').catch(() => {});
    } finally {
      devtools.off('Page.fileChooserOpened', this.chooseFiles);
      dom.post('Page.setInterceptFileChooserDialog', { enabled: false });
      devtools.releasePageDomain(this);
      for (const frameId of frames) dom.call(frameId, 'unwatch').catch(() => {});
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

  /** The page's own file picker is served as `showOpenDialog` is. */
  private readonly chooseFiles = ({ backendNodeId }: Protocol.Page.FileChooserOpenedEvent): void => {
    const dialogs = this.core.get(dialogsFeature);
    const options = { title: "The page's file picker" };
    if (!backendNodeId) return dialogs.cancel(this.scope, 'showOpenDialog', options, NO_HANDLES);
    const { filePaths: files } = dialogs.answer(this.scope, 'showOpenDialog', options) as { filePaths: string[] };
    if (files.length === 0) return;
    const noteRefusal = (error: unknown): unknown =>
      (this.scope.failure ??= cannotAnswer(
        `The page's file field did not take the files: ${messageOf(error)}`,
        'Check the paths, and try again.',
      ));
    this.fileChoices.push(this.dom.send('DOM.setFileInputFiles', { backendNodeId, files }).catch(noteRefusal));
  };

  private async awaitCalls(): Promise<void> {
    const { dom, scope } = this;
    const patience = dom.deadline.within(CALLS_PATIENCE_MS);
    await nextFrames(dom);
    while (scope.isBusy && !patience.passed) {
      await scope.untilIdle(patience);
      await nextFrames(dom);
    }
  }

  /** Electron tells of a closed window or a navigation a moment after the protocol has lost the page. */
  private async settle(): Promise<void> {
    const { page, deadline } = this.dom;
    if (page.status === 'ready') await deadline.within(CALLS_PATIENCE_MS).wait(page.probe());
  }
}
