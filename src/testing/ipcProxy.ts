import { messageOf, ok } from '../ipc/envelope.js';
import { functionsUsing } from './bridge/listFunctions.js';
import type { Cause } from './causes/cause.js';
import {
  bridgeRefused,
  bridgeSentOther,
  handlerPending,
  noHandler,
  unclonable,
  wrongVerb,
} from './channels/callFailures.js';
import {
  mentions,
  requireSettled,
  resultOf,
  threw,
  thrownIn,
  withMeta,
  type CallMeta,
  type CallReply,
  type CallResult,
  type Settled,
} from './channels/callResult.js';
import { receiversOf } from './channels/catalog.js';
import { callPath } from './channels/exampleCall.js';
import { now } from './clock.js';
import { encodeName } from './curl.js';
import type { Failure } from './failure.js';
import type { Harness } from './harness.js';
import type { Page } from './pages/page.js';
import { needsReload, pageBusy } from './pages/pageFailures.js';
import type { Target } from './pages/pages.js';
import type { Outcome, PageCall } from './pages/runtimeProtocol.js';
import type { Arrival } from './traffic/arrivals.js';
import type { CallType } from './traffic/ipcCall.js';
import { roundMs } from './traffic/stats.js';
import { encode } from './values/encode.js';
import { isTaggedUndefined } from './values/json.js';

export interface ChannelCall extends Target {
  type: CallType;
  channel: string;
  args: unknown[];
  cause: Cause;
  /** By default the bridge, if the page has one for this type of call. */
  via?: CallMeta['via'];
}

/** A hand-written bridge may send a moment after it returns. Most drop a channel that they do not allow in silence. */
const LATE_SEND_MS = 500;

/** Makes a call as the UI would: page → bridge → ipcRenderer → ipcMain → handler. */
export async function callThroughPage(harness: Harness, typed: ChannelCall): Promise<CallReply> {
  const { catalog, pages } = harness;
  const startedAt = now();
  // An app that is starting may not have registered the channel yet.
  if (pages.isStarting && !catalog.has(typed)) await pages.ready(typed).catch(() => {});
  const call = { ...typed, channel: catalog.resolve(typed.channel, typed.type) };
  if (!catalog.has(call)) throw wrongVerb(call, catalog.typesOf(call.channel)[0] ?? 'receive');

  const page = await pages.ready(call);
  const trip = new Trip(harness, page, call);
  const meta = (): CallMeta => ({
    via: trip.via,
    window: page.id,
    ms: roundMs(now() - startedAt),
    hint: trip.hint(),
  });
  return withMeta(meta, trip.run());
}

/** One call, from a page that is ready to its result. */
class Trip {
  via: CallMeta['via'];
  private readonly arrival: Arrival;
  private otherBridge?: string;

  constructor(
    private readonly harness: Harness,
    private readonly page: Page,
    private readonly call: ChannelCall,
  ) {
    this.via = call.via ?? 'bridge';
    this.arrival = harness.arrivals.expect({ ...call, window: page.id, pageMarks: page.preload.isPresent });
  }

  async run(): Promise<CallResult> {
    const { harness, page, call, arrival } = this;
    try {
      const receivers = receiversOf(page);
      for (const ipc of receivers) harness.recorder.watch(ipc);
      const isHandled = (): boolean => harness.catalog.hasHandler(call, receivers);
      const unhandled = (): Failure => noHandler(call, page.id, harness.catalog.windowsHandling(call));
      if (!isHandled()) throw unhandled();

      const outcome = await this.dispatch();
      // After an outright refusal, a call with other arguments was the UI's.
      const wasRefused = outcome.kind === 'threw' && outcome.atOnce && !arrival.isOurs;
      if (arrival.call && !wasRefused) return this.interpret(outcome);
      if (!isHandled()) throw unhandled();
      if (this.via === 'bridge') throw this.notPassedOn(outcome);
      return resultOf(outcome, undefined);
    } finally {
      if (call.cause.effects) call.cause.effects.own = arrival.call?.traced;
      arrival.forget();
    }
  }

  hint(): string | undefined {
    const { harness, call, arrival } = this;
    const { catalog } = harness;
    const { prefer } = catalog.describe(call);
    const preferredType = prefer && catalog.typesOf(prefer)[0] === 'send' ? 'send' : 'invoke';
    const hints = [
      prefer && `Prefer "${prefer}": POST ${callPath(preferredType, prefer)}.`,
      arrival.hasOtherArgs && 'The handler got other arguments than were sent: the bridge changed them.',
      arrival.call && this.via === 'ipcRenderer' && this.skippedChecks(),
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
    let outcome = this.via === 'bridge' ? await this.throughBridge() : await this.throughIpcRenderer();
    // A bridge that is missing because the preload threw is a fault to report, not one to go around.
    if (outcome.kind === 'missing' && !call.via && !page.loadFailure()) {
      this.otherBridge = outcome.otherBridge;
      outcome = await this.throughIpcRenderer();
    }

    if (outcome.kind === 'missing') throw page.missingBridge(call.type);
    const settled = requireSettled(outcome, page.id, call.deadline);
    if (call.type === 'send' && outcome.kind === 'value' && !arrival.call) {
      await call.deadline.within(LATE_SEND_MS).race(arrival.arrived.promise, () => {});
    }
    return settled;
  }

  private async throughBridge(): Promise<Outcome> {
    const { type, channel, args, deadline, cause } = this.call;
    const { bridge } = this.harness.pages;
    const notAfter = Date.now() + deadline.remaining;
    const pageCall: PageCall = {
      bridge,
      type,
      channel,
      args: args.map((arg) => encode(arg)),
      mark: cause.mark,
      notAfter,
    };
    return this.awaitAnswer(this.page.ask('call', pageCall));
  }

  private async throughIpcRenderer(): Promise<Outcome> {
    const { page, call } = this;
    const { type, channel, args, deadline } = call;
    this.via = 'ipcRenderer';
    page.requireOpen();
    if (!page.preload.isPresent) throw page.loadFailure() ?? needsReload(page.id);
    const directCall = { mark: call.cause.mark, type, channel, notAfter: Date.now() + deadline.remaining };
    const outcome = await page.preload.call(directCall, args, (answer) => this.awaitAnswer(answer));
    if (outcome.kind === 'expired') return outcome;
    if (outcome.kind === 'value') return { kind: 'value', value: encode(outcome.value) };
    return { kind: 'threw', message: messageOf(outcome.value), error: encode(outcome.value) };
  }

  private awaitAnswer<Answer>(answer: Promise<Answer>): Promise<Answer> {
    const { page, call, arrival } = this;
    const stranded = arrival.stranded.promise.then(() => Promise.reject(unclonable(call)));
    return page.during(Promise.race([stranded, answer]), call.deadline, () => this.whyLate());
  }

  private whyLate(): Failure {
    const { page, call, arrival } = this;
    if (arrival.unclonable) return unclonable(call);
    if (arrival.call && arrival.call.ms === undefined) return handlerPending(call, call.deadline.ms);
    page.markOverdue();
    // Even with no arrival it may have run: the page can have begun just before the deadline.
    const busy = pageBusy(page.id, call.deadline.ms).with({ mayHaveRun: true });
    if (!arrival.call) return busy;
    return busy.with({
      detail: `The handler of "${call.channel}" has finished, but its result is late. ${busy.message}`,
    });
  }

  private notPassedOn(outcome: Settled): Failure {
    const { call } = this;
    const refused = (how: string): Failure => bridgeRefused(call, how, this.harness.catalog.isUndeclared(call));
    const [other = call.cause.unhandled] = call.cause.calls.filter(
      ({ channel, type }) => channel !== call.channel || type !== call.type,
    );
    const hasRefusedOutright = outcome.kind === 'threw' && outcome.atOnce;
    if (other && !hasRefusedOutright) {
      const result = outcome.kind === 'value' && !isTaggedUndefined(outcome.value) ? outcome.value : undefined;
      return bridgeSentOther(call, this.harness.pages.bridge, other, other !== call.cause.unhandled).with({
        data: result,
      });
    }
    // Unless it refuses outright, a bridge may have queued the call.
    if (outcome.kind === 'threw') return refused(`threw: ${outcome.message}`).with({ mayHaveRun: !outcome.atOnce });
    return refused('returned without sending it. It has dropped the call, or may yet send it.').with({
      mayHaveRun: true,
      data: isTaggedUndefined(outcome.value) ? undefined : outcome.value,
    });
  }

  private interpret(outcome: Settled): CallResult {
    const { call, arrival } = this;
    if (outcome.kind === 'threw' && arrival.unclonable) throw unclonable(call);
    const thrown = thrownIn(arrival.call);
    const error =
      thrown && (!arrival.hasOtherArgs || call.type === 'send' || mentions(outcome, thrown)) ? thrown : undefined;
    if (call.type === 'invoke' || outcome.kind === 'threw') return resultOf(outcome, error);
    if (error) return threw(error);
    const returnValue = arrival.call?.result;
    return {
      envelope: ok({ received: true, returnValue: returnValue === undefined ? undefined : encode(returnValue) }),
    };
  }
}
