import { messageOf, ok } from '../../../ipc/envelope.js';
import { functionsUsing } from '../bridge/listFunctions.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { encodeName } from '../../../shared/curl.js';
import { refusalFor, requireFeatures } from '../../core/degradation.js';
import type { Failure } from '../../../shared/failure.js';
import type { Core } from '../../core/core.js';
import type { Page } from '../../core/pages/page.js';
import { navigated, needsReload, pageBusy } from '../../core/pages/pageFailures.js';
import type { Target } from '../../core/pages/pages.js';
import type { Outcome } from '../../core/pages/runtimeProtocol.js';
import type { Arrival } from './callMatcher.js';
import type { CallType, IpcCall } from '../../core/ipc/ipcCall.js';
import { FEATURE_OF_TYPE } from '../../core/ipc/requireTraffic.js';
import { encode } from '../../../shared/values/encode.js';
import { isTaggedUndefined, type Json } from '../../../shared/values/json.js';
import { encodeInPlace } from '../../../shared/values/plain.js';
import { isWhole } from '../../../shared/values/preview.js';
import {
  bridgePending,
  bridgeRefused,
  bridgeSentOther,
  handlerPending,
  noHandler,
  unclonable,
} from './callFailures.js';
import {
  mentions,
  requireSettled,
  resultOf,
  threw,
  thrownIn,
  type CallMeta,
  type CallResult,
  type Settled,
} from './callResult.js';
import { receiversOf } from '../channels/catalog.js';
import { callPath } from '../channels/exampleCall.js';

export interface ChannelRequest extends Target {
  type: CallType;
  channel: string;
  args: unknown[];
  scope: RequestScope;
  /** By default the bridge, if the page has one for this type of call. */
  via?: CallMeta['via'];
  /** `earlier` is the end of the call before it, in a batch that is in order. */
  batch?: { id: number; earlier?: Promise<unknown> };
}

/**
 * A hand-written bridge may send after a timer, and a hidden page's timers fire once a second. But most drop a channel
 * that they do not allow in silence, so the wait cannot be the whole deadline.
 */
const LATE_SEND_MS = 1500;
/** A deadline that is noticed this late has passed while the main process was blocked. */
const STALL_MS = 250;

const resultIn = (outcome: Settled): Json | undefined =>
  outcome.kind === 'value' && !isTaggedUndefined(outcome.value) ? outcome.value : undefined;

/** One call, from a page that is ready to its result. */
export class ChannelCall {
  via: CallMeta['via'];
  private readonly arrival: Arrival;
  private readonly document: number;
  private otherBridge?: string;

  constructor(
    private readonly harness: Core,
    private readonly page: Page,
    private readonly call: ChannelRequest,
  ) {
    this.via = call.via ?? 'bridge';
    this.document = page.document;
    const { type, channel, args, scope } = call;
    this.arrival = harness.arrivals.expect({
      type,
      channel,
      args,
      scope,
      window: page.id,
      sendsIds: page.preload.isPresent,
    });
  }

  get isInvoke(): boolean {
    return this.call.type === 'invoke';
  }

  /** The call as the main process has seen it, if it has. */
  get arrived(): IpcCall | undefined {
    return this.arrival.isOurs ? this.arrival.call : undefined;
  }

  /** For when the page is gone. The trace has the result as it was, before later calls could change it. */
  handlersResult(): CallResult | undefined {
    const { arrived } = this;
    if (arrived?.ms === undefined || this.arrival.unclonable) return undefined;
    const thrown = thrownIn(arrived);
    if (thrown) return threw(thrown);
    if (!this.isInvoke) return { envelope: ok({ received: true }) };
    const json = arrived.traced?.result;
    return json && isWhole(json)
      ? resultOf({ kind: 'value', value: JSON.parse(json) as Json }, undefined, arrived)
      : undefined;
  }

  async run(): Promise<CallResult> {
    const { harness, page, call, arrival } = this;
    try {
      const receivers = receiversOf(page);
      for (const ipc of receivers) harness.tap.watch(ipc);
      const isHandled = (): boolean => harness.catalog.hasHandler(call, receivers);
      const unhandled = (): Failure => noHandler(call, page.id, harness.catalog.windowsHandling(call));
      requireFeatures(FEATURE_OF_TYPE[call.type]);
      if (!isHandled()) throw unhandled();

      const outcome = await this.dispatch();
      // After an outright refusal, a call with other arguments was the UI's.
      const wasRefused = outcome.kind === 'threw' && outcome.atOnce && !arrival.isOurs;
      // An invoke has the page's result to go by, but a send has only its arrival.
      if ((this.isInvoke ? arrival.call : arrival.isLikely) && !wasRefused) {
        // Unless it has pushed, the page is done with it.
        call.scope.mayRecur = call.scope.hasPushed;
        return this.interpret(outcome);
      }
      // This very call may have shown that the harness cannot see it arrive.
      const unseen = refusalFor(FEATURE_OF_TYPE[call.type]);
      if (unseen) throw unseen.with({ mayHaveRun: true, data: resultIn(outcome) });
      if (!isHandled()) throw unhandled();
      if (this.via === 'bridge') throw this.notPassedOn(outcome);
      return resultOf(outcome, undefined);
    } finally {
      if (call.scope.effects && !call.batch) call.scope.effects.own = arrival.call?.traced;
      arrival.forget();
    }
  }

  /** A batch would repeat the words on the skipped bridge for each of its calls. */
  hint(isAlone = true): string | undefined {
    const { harness, call, arrival } = this;
    const { catalog } = harness;
    const { prefer } = catalog.describe(call);
    const preferredType = prefer && catalog.typesOf(prefer)[0] === 'send' ? 'send' : 'invoke';
    const hints = [
      prefer && `Prefer "${prefer}": POST ${callPath(preferredType, prefer)}.`,
      arrival.isLikely &&
        arrival.hasOtherArgs &&
        'The handler got other arguments than were sent: the bridge changed them.',
      isAlone && arrival.call && this.via === 'ipcRenderer' && this.skippedChecks(),
    ];
    return hints.filter(Boolean).join(' ') || undefined;
  }

  private skippedChecks(): string {
    const { harness, page, call } = this;
    const why = call.via ? 'This went straight to ipcRenderer' : `The page has no ${harness.pages.bridge}.${call.type}`;
    const [path] = functionsUsing(page, call.channel);
    const asTheUi = path && `The UI's way is POST /bridge/call/${encodeName(path)}.`;
    const rename =
      this.otherBridge && `If ${this.otherBridge} is the bridge, name it with --bridge or the bridge option.`;
    return `${why}, so the preload's checks were skipped. ${asTheUi ?? rename ?? ''}`.trim();
  }

  private async dispatch(): Promise<Settled> {
    const { page, call, arrival } = this;
    let outcome = this.via === 'bridge' ? await this.throughBridge(call.batch) : await this.throughIpcRenderer();
    // A bridge that is missing because the preload threw is a fault to report, not one to go around.
    if (outcome.kind === 'missing' && !call.via && !page.loadFailure()) {
      this.otherBridge = outcome.otherBridge;
      outcome = await this.throughIpcRenderer();
    }

    if (outcome.kind === 'missing') throw page.missingBridge(call.type);
    const settled = requireSettled(outcome, page.id, call.deadline);
    if (call.type === 'send' && outcome.kind === 'value' && !arrival.isLikely) {
      const arrived = new Promise<void>((resolve) => (arrival.onArrived = resolve));
      await call.deadline.within(LATE_SEND_MS).race(arrived, () => {});
    }
    return settled;
  }

  private async throughBridge(batch: ChannelRequest['batch']): Promise<Outcome> {
    const { page, call, arrival } = this;
    const { type, channel, args, deadline, scope } = call;
    const ticket = page.calls.send({
      bridge: this.harness.pages.bridge,
      type,
      channel,
      args: args.map(encodeInPlace),
      requestId: scope.id,
      notAfter: Date.now() + deadline.remaining,
      // A `confirm()` in the bridge can be traced only if the page names the request at once.
      isFollowed: scope.effects !== undefined || this.harness.dialogs.expectsFromPage || undefined,
      batch: batch?.id,
      inOrder: batch?.earlier && true,
    });
    arrival.onStranded = () => ticket.strand(unclonable(call));
    try {
      const outcome = await page.during(ticket.outcome, deadline, () => this.whyLate());
      if (outcome.kind !== 'deferred') return outcome;
    } finally {
      ticket.forget();
    }
    await this.awaitTurn();
    return this.throughBridge(undefined);
  }

  /** For a call of a batch that goes to the page by itself. */
  private async awaitTurn(): Promise<void> {
    const { page, call } = this;
    if (!call.batch) return;
    await call.batch.earlier;
    const deadEnd = page.deadEnd() ?? (page.document === this.document ? undefined : navigated(page.id));
    if (deadEnd || call.deadline.passed) throw deadEnd ?? pageBusy(page.id, call.deadline.ms);
  }

  private async throughIpcRenderer(): Promise<Outcome> {
    const { page, call } = this;
    const { type, channel, args, deadline } = call;
    this.via = 'ipcRenderer';
    if (call.batch) await this.awaitTurn();
    page.requireOpen();
    if (!page.preload.isPresent) throw page.loadFailure() ?? needsReload(page.id);
    const directCall = { requestId: call.scope.id, type, channel, notAfter: Date.now() + deadline.remaining };
    const outcome = await page.preload.call(directCall, args, (answer) => this.awaitAnswer(answer));
    if (outcome.kind === 'expired') return outcome;
    if (outcome.kind === 'value') return { kind: 'value', value: encode(outcome.value) };
    return { kind: 'threw', message: messageOf(outcome.value), error: encode(outcome.value) };
  }

  private awaitAnswer<Answer>(answer: Promise<Answer>): Promise<Answer> {
    const { page, call, arrival } = this;
    const stranded = new Promise<never>((_resolve, reject) => (arrival.onStranded = () => reject(unclonable(call))));
    return page.during(Promise.race([stranded, answer]), call.deadline, () => this.whyLate());
  }

  private whyLate(): Failure {
    const { page, call, arrival } = this;
    if (arrival.unclonable) return unclonable(call);
    if (arrival.isLikely && arrival.call?.ms === undefined) return handlerPending(call, call.deadline.ms);
    page.markOverdue();
    if (!arrival.isLikely && call.scope.hasHadTurn) return bridgePending(call, page.id, call.deadline.ms);
    // Even with no arrival it may have run: the page can have begun just before the deadline.
    const busy = pageBusy(page.id, call.deadline.ms).with({ mayHaveRun: true });
    const requests = [
      arrival.isLikely && `The handler of "${call.channel}" has finished, but its result is late, or cannot be cloned.`,
      busy.message,
      call.deadline.extendedBy(STALL_MS).passed && 'Or the main process held it up, which was blocked at the deadline.',
    ];
    return busy.with({ detail: requests.filter(Boolean).join(' ') });
  }

  private notPassedOn(outcome: Settled): Failure {
    const { call } = this;
    const refused = (how: string): Failure => bridgeRefused(call, how, this.harness.catalog.isUndeclared(call));
    const [other = call.scope.unhandled] = call.scope.calls.filter(
      ({ channel, type }) => channel !== call.channel || type !== call.type,
    );
    const hasRefusedOutright = outcome.kind === 'threw' && outcome.atOnce;
    if (other && !hasRefusedOutright) {
      return bridgeSentOther(call, this.harness.pages.bridge, other, other !== call.scope.unhandled).with({
        data: resultIn(outcome),
      });
    }
    // Unless it refuses outright, a bridge may have queued the call.
    if (outcome.kind === 'threw') return refused(`threw: ${outcome.message}`).with({ mayHaveRun: !outcome.atOnce });
    const doubt = this.arrival.call
      ? " One came with other arguments, which is either the UI's or this one, rewritten."
      : '';
    return refused(`returned without sending it. It has dropped the call, or may yet send it.${doubt}`).with({
      mayHaveRun: true,
      data: resultIn(outcome),
    });
  }

  private interpret(outcome: Settled): CallResult {
    const { call, arrival } = this;
    if (outcome.kind === 'threw' && arrival.unclonable) throw unclonable(call);
    const thrown = thrownIn(arrival.call);
    const error =
      thrown && (!arrival.hasOtherArgs || call.type === 'send' || mentions(outcome, thrown)) ? thrown : undefined;
    if (call.type === 'invoke' || outcome.kind === 'threw')
      return resultOf(outcome, error, arrival.isLikely ? arrival.call : undefined);
    if (error) return threw(error);
    const returnValue = arrival.call?.result;
    return {
      envelope: ok({ received: true, returnValue: returnValue === undefined ? undefined : encode(returnValue) }),
    };
  }
}
