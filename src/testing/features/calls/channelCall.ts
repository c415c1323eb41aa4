import { messageOf, ok } from '../../../ipc/envelope.js';
import { advice, mention, sentences, tip, type Words } from '../../../shared/advice.js';
import type { Failure } from '../../../shared/failure.js';
import { encode } from '../../../shared/values/encode.js';
import { isTaggedUndefined, type Json } from '../../../shared/values/json.js';
import { encodeInPlace } from '../../../shared/values/plain.js';
import { isWhole } from '../../../shared/values/preview.js';
import { HOOK_OF_TYPE, refusalFor, requireHooks } from '../../core/degradation.js';
import type { Core } from '../../core/feature.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import { tapEmitter } from '../../core/ipc/installTap.js';
import type { CallType, IpcCall } from '../../core/ipc/ipcCall.js';
import type { Page } from '../../core/pages/page.js';
import { navigated, needsReload, noBridge, pageBusy } from '../../core/pages/pageFailures.js';
import { receiversOf } from '../channels/catalog.js';
import { traceFeature } from '../trace/setup.js';
import { bridgePending, bridgeRefused, bridgeSentOther, handlerPending, unclonable } from './callFailures.js';
import type { Arrival } from './callMatcher.js';
import { queueOf, type Ticket } from './callQueue.js';
import { mentions, requireSettled, resultOf, threw, thrownIn } from './callResult.js';
import type { CallMeta, CallResult, Settled } from './callResult.js';
import { needsSendSync, unknownToListener } from './catchAllSends.js';
import type { CallOutcome } from './protocol.js';
import { ProxiedCall, type CallRequest } from './proxiedCall.js';
import { callsFeature } from './setup.js';

export interface ChannelRequest extends CallRequest {
  type: CallType;
  channel: string;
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

/** A call of a channel, through the bridge or straight from `ipcRenderer`. */
export class ChannelCall extends ProxiedCall<ChannelRequest> {
  private readonly arrival: Arrival;
  private readonly document: number;
  private readonly isSync: boolean;
  private otherBridge?: string;
  private ticket?: Ticket;

  constructor(core: Core, page: Page, request: ChannelRequest) {
    super(core, page, request);
    this.isSync = request.type === 'send' && needsSendSync(page, request.channel);
    this.via = this.isSync ? 'ipcRenderer' : (request.via ?? 'bridge');
    this.document = page.document;
    const expected = { ...request, window: page.id, sendsIds: page.preload.isPresent };
    this.arrival = core.get(callsFeature).expect(expected);
    trafficOf(request.scope).onStranded = (call) => {
      if (this.arrival.call !== call) return;
      this.arrival.unclonable = true;
      if (!this.arrival.isOurs) return;
      this.strand(request);
      this.ticket?.skip();
    };
  }

  get isInvoke(): boolean {
    return this.request.type === 'invoke';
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
    const json = this.core.get(traceFeature).entryOf.get(arrived)?.result;
    return json && isWhole(json)
      ? resultOf({ kind: 'value', value: JSON.parse(json) as Json }, undefined, arrived)
      : undefined;
  }

  async run(): Promise<CallResult> {
    const { page, request, arrival } = this;
    try {
      const receivers = receiversOf(page);
      for (const ipc of receivers) tapEmitter(this.core.tap, ipc);
      const isHandled = (): boolean =>
        this.catalog.hasHandler(request, receivers) || this.catalog.mayServe(request, receivers);
      const unhandled = (): Failure => this.catalog.noHandler(request, page.id);
      requireHooks(HOOK_OF_TYPE[request.type]);
      if (!isHandled()) throw unhandled();

      const outcome = await this.dispatch();
      // After an outright refusal, a call with other arguments was the UI's.
      const wasRefused = outcome.kind === 'threw' && outcome.atOnce && !arrival.isOurs;
      // An invoke has the page's result to go by, but a send has only its arrival.
      if ((this.isInvoke ? arrival.call : arrival.isLikely) && !wasRefused) {
        // Unless it has pushed, the page is done with it.
        request.scope.mayRecur ??= false;
        if (arrival.call?.awaitsAnswer) await this.awaitAnswer(arrival.call);
        return this.interpret(outcome);
      }
      // This very call may have shown that the harness cannot see it arrive.
      const unseen = refusalFor(HOOK_OF_TYPE[request.type]);
      if (unseen) throw unseen.with({ mayHaveRun: true, data: resultIn(outcome) });
      if (!isHandled()) throw unhandled();
      if (this.via === 'bridge') throw this.notPassedOn(outcome);
      return resultOf(outcome, undefined);
    } finally {
      trafficOf(request.scope).own = arrival.call;
      arrival.forget();
    }
  }

  /** A batch would repeat the words on the skipped bridge for each of its calls, so it says them itself. */
  notes(): Pick<CallMeta, 'hint'> {
    const { request, arrival, catalog } = this;
    const { prefer } = catalog.describe(request);
    const preferredType = prefer && catalog.typesOf(prefer)[0] === 'send' ? 'send' : 'invoke';
    const wasChanged = arrival.isLikely && arrival.hasOtherArgs;
    const hint = sentences(
      prefer && advice`Prefer "${prefer}": ${mention(`POST /ipc/${preferredType}/CHANNEL`, { channel: prefer })}.`,
      wasChanged && 'The handler got other arguments than were sent: the bridge changed them.',
      arrival.call?.isCatchAllOnly && !catalog.has(request) && unknownToListener(catalog, request.channel),
      !request.batch && arrival.call && this.via === 'ipcRenderer' && this.skippedChecks(),
    );
    return { hint };
  }

  /** For a send that the app answers with a push. */
  private async awaitAnswer(call: IpcCall): Promise<void> {
    const { scope, deadline } = this.request;
    await scope.untilIdle(deadline);
    if (call.ms === undefined) throw handlerPending(call, deadline.ms);
    if (call.answer === 'abandoned') throw navigated(this.page.id).with({ mayHaveRun: true });
  }

  private skippedChecks(): Words | undefined {
    const { page, request } = this;
    const why =
      request.via || this.isSync
        ? 'This went straight to ipcRenderer'
        : `The page has no ${this.core.pages.bridge}.${request.type}`;
    const path = page.preload.functionUsing(request.channel);
    const asTheUi = path && advice`The UI's way is ${mention('POST /bridge/call/PATH', { path })}.`;
    const rename =
      this.otherBridge && `If ${this.otherBridge} is the bridge, name it with --bridge or the bridge option.`;
    const otherWay = asTheUi ?? rename;
    return sentences(tip(`${why}, so the preload's checks were skipped.`), otherWay && tip(otherWay));
  }

  private async dispatch(): Promise<Settled> {
    const { page, request, arrival } = this;
    let outcome = this.via === 'bridge' ? await this.throughBridge(request.batch) : await this.throughIpcRenderer();
    // A bridge that is missing because the preload threw is a fault to report, not one to go around.
    if (outcome.kind === 'missing' && !request.via && !page.loadFailure()) {
      this.otherBridge = outcome.otherBridge;
      outcome = await this.throughIpcRenderer();
    }

    if (outcome.kind === 'missing')
      throw page.loadFailure() ?? noBridge(page.id, `${this.core.pages.bridge}.${request.type}`);
    const settled = requireSettled(outcome, page.id, request.deadline);
    if (request.type === 'send' && outcome.kind === 'value' && !arrival.isLikely) {
      const arrived = new Promise<void>((resolve) => (arrival.onArrived = resolve));
      await request.deadline.within(LATE_SEND_MS).wait(arrived);
    }
    return settled;
  }

  private async throughBridge(batch: ChannelRequest['batch']): Promise<CallOutcome> {
    const { type, channel, args, scope } = this.request;
    this.ticket = queueOf(this.page).send({
      bridge: this.core.pages.bridge,
      type,
      channel,
      args: args.map(encodeInPlace),
      ...this.terms,
      isFollowed: scope.isFollowed || undefined,
      batch: batch?.id,
      inOrder: batch?.earlier && true,
    });
    try {
      const outcome = await this.awaitPage(this.ticket.outcome);
      if (outcome.kind !== 'deferred') return outcome;
    } finally {
      this.ticket.forget();
      this.ticket = undefined;
    }
    await this.awaitTurn();
    return this.throughBridge(undefined);
  }

  /** For a call of a batch that goes to the page by itself. */
  private async awaitTurn(): Promise<void> {
    const { page, request } = this;
    if (!request.batch) return;
    await request.batch.earlier;
    const deadEnd = page.deadEnd() ?? (page.document === this.document ? undefined : navigated(page.id));
    if (deadEnd || request.deadline.passed) throw deadEnd ?? pageBusy(page.id, request.deadline.ms);
  }

  private async throughIpcRenderer(): Promise<CallOutcome> {
    const { page, request } = this;
    const { type, channel, args } = request;
    this.via = 'ipcRenderer';
    if (request.batch) await this.awaitTurn();
    page.requireOpen();
    if (!page.preload.isPresent) throw page.loadFailure() ?? needsReload(page.id);
    const outcome = await page.preload.call({ ...this.terms, type, channel, isSync: this.isSync }, args, (answer) =>
      this.awaitPage(answer),
    );
    if (outcome.kind === 'expired') return outcome;
    if (outcome.kind === 'value') return { kind: 'value', value: encode(outcome.value) };
    return { kind: 'threw', message: messageOf(outcome.value), error: encode(outcome.value) };
  }

  protected pendingCall(): IpcCall | undefined {
    const { isLikely, call } = this.arrival;
    return isLikely && call?.ms === undefined ? call : undefined;
  }

  protected whyLate(): Failure {
    const { page, request, arrival } = this;
    if (arrival.unclonable) return unclonable(request);
    page.markOverdue();
    if (!arrival.isLikely && trafficOf(request.scope).hasHadTurn)
      return bridgePending(request, page.id, request.deadline.ms);
    // Even with no arrival it may have run: the page can have begun just before the deadline.
    const busy = pageBusy(page.id, request.deadline.ms).with({ mayHaveRun: true });
    const detail = sentences(
      arrival.isLikely &&
        `The handler of "${request.channel}" has finished, but its result is late, or cannot be cloned.`,
      busy.reply.detail,
      request.deadline.extendedBy(STALL_MS).passed &&
        'Or the main process held it up, which was blocked at the deadline.',
    );
    return busy.with({ detail });
  }

  private notPassedOn(outcome: Settled): Failure {
    const { request } = this;
    const refusal = (how: string): Failure => bridgeRefused(request, how, this.catalog.isUndeclared(request));
    const { calls, unhandled } = trafficOf(request.scope);
    const [other = unhandled] = calls.filter(
      ({ channel, type }) => channel !== request.channel || type !== request.type,
    );
    const hasRefusedOutright = outcome.kind === 'threw' && outcome.atOnce;
    const data = resultIn(outcome);
    if (other && !hasRefusedOutright)
      return bridgeSentOther(request, this.core.pages.bridge, other, other !== unhandled).with({ data });
    // Unless it refuses outright, a bridge may have queued the call.
    if (outcome.kind === 'threw') return refusal(`threw: ${outcome.message}`).with({ mayHaveRun: !outcome.atOnce });
    const doubt = this.arrival.call
      ? " One came with other arguments, which is either the UI's or this one, rewritten."
      : '';
    const how = `returned without sending it. It has dropped the call, or may yet send it.${doubt}`;
    return refusal(how).with({ mayHaveRun: true, data });
  }

  private interpret(outcome: Settled): CallResult {
    const { request, arrival } = this;
    if (outcome.kind === 'threw' && arrival.unclonable) throw unclonable(request);
    const thrown = thrownIn(arrival.call);
    const error =
      thrown && (!arrival.hasOtherArgs || request.type === 'send' || mentions(outcome, thrown)) ? thrown : undefined;
    if (request.type === 'invoke' || outcome.kind === 'threw')
      return resultOf(outcome, error, arrival.isLikely ? arrival.call : undefined);
    if (error) return threw(error);
    const returnValue = arrival.call?.result;
    const envelope = ok({ received: true, ...(returnValue !== undefined && { returnValue: encode(returnValue) }) });
    return { envelope, handlerFailed: arrival.call?.failure?.kind === 'declined' || undefined };
  }
}
