import { fail, ok, toEnvelope, type Envelope } from '../ipc/envelope.js';
import { bridgeRefused, handlerPending, noHandler, unclonable, wrongVerb } from './channels/callFailures.js';
import { receiversOf } from './channels/catalog.js';
import { callPath } from './channels/exampleCall.js';
import type { Deadline } from './deadline.js';
import { Failure, resultTooLarge } from './failure.js';
import type { Harness } from './harness.js';
import type { Page } from './pages/page.js';
import { navigated, pageBusy } from './pages/pageFailures.js';
import type { Target } from './pages/pages.js';
import type { Outcome, PageCall } from './pages/runtimeProtocol.js';
import { runtimeScript } from './pages/scripts.js';
import { describeThrown, describeThrownOutcome, type ThrownError } from './thrownError.js';
import type { Arrival } from './traffic/arrivals.js';
import type { CallType } from './traffic/recorder.js';
import { roundMs } from './traffic/stats.js';
import { encode } from './values/encode.js';
import { isJsonObject, isTaggedUndefined, type Json } from './values/json.js';

export interface ChannelCall extends Target {
  type: CallType;
  channel: string;
  args: unknown[];
}

interface CallMeta {
  via: 'bridge';
  window: number;
  ms: number;
  error?: ThrownError;
  hint?: string;
}

/** A hand-written bridge may send a moment after it returns. Most drop a channel that they do not allow in silence. */
const LATE_SEND_MS = 500;

/** Makes a call as the UI would: page → bridge → ipcRenderer → ipcMain → handler. */
export async function callThroughPage(harness: Harness, typed: ChannelCall): Promise<Envelope & { meta: CallMeta }> {
  const { catalog, pages, recorder, arrivals } = harness;
  const startedAt = performance.now();
  // An app that is starting may not have registered the channel yet.
  if (pages.isStarting && !catalog.has(typed)) await pages.ready(typed).catch(() => {});
  const call = { ...typed, channel: catalog.resolve(typed.channel, typed.type) };
  if (!catalog.has(call)) throw wrongVerb(call, catalog.typesOf(call.channel)[0] ?? 'receive');

  const page = await pages.ready(call);
  const receivers = receiversOf(page);
  for (const ipc of receivers) recorder.watch(ipc);
  const isHandled = (): boolean => catalog.hasHandler(call, receivers);

  const arrival = arrivals.expect({ ...call, window: page.id });
  const meta = (): CallMeta => ({
    via: 'bridge',
    window: page.id,
    ms: roundMs(performance.now() - startedAt),
    hint: hintsFor(harness, call, arrival),
  });
  try {
    if (!isHandled()) throw noHandler(call, page.id);
    const outcome = await dispatch(page, pages.bridge, call, arrival);
    // After an outright refusal, a call with other arguments was the UI's.
    const wasRefused = outcome.kind === 'threw' && outcome.atOnce && !arrival.exact;
    if (!arrival.call || wasRefused) throw isHandled() ? notPassedOn(call, outcome) : noHandler(call, page.id);
    const { envelope, error } = interpret(call, outcome, arrival);
    return { ...envelope, meta: { ...meta(), error } };
  } catch (error) {
    throw error instanceof Failure ? error.with({ meta: meta() }) : error;
  } finally {
    arrival.forget();
  }
}

type Settled = Extract<Outcome, { kind: 'value' | 'threw' }>;

async function dispatch(page: Page, bridge: string, call: ChannelCall, arrival: Arrival): Promise<Settled> {
  const { type, channel, deadline } = call;
  const args = call.args.map((arg) => encode(arg));
  const pageCall: PageCall = { bridge, type, channel, args, notAfter: Date.now() + deadline.remaining };
  const answered = page.run(runtimeScript('call', JSON.stringify(pageCall))).catch(() => {
    throw navigated(page.id).with({ mayHaveRun: true });
  });
  const text = await page.during(Promise.race([answered, arrival.stranded.promise]), deadline, () =>
    whyLate(page, call, arrival),
  );
  if (arrival.unclonable && arrival.exact) throw unclonable(call);
  // No runtime: the document was replaced after it was found ready.
  if (typeof text !== 'string') throw navigated(page.id);

  const outcome = JSON.parse(text) as Outcome;
  if (outcome.kind === 'no-bridge') throw page.missingBridge(type);
  if (outcome.kind === 'expired') throw pageBusy(page.id, deadline.ms);
  if (outcome.kind === 'too-large') throw resultTooLarge(outcome.excess);
  if (type === 'send' && outcome.kind === 'value' && !arrival.call) await awaitLateSend(arrival, deadline);
  return outcome;
}

function awaitLateSend(arrival: Arrival, deadline: Deadline): Promise<void> {
  return deadline.within(LATE_SEND_MS).race(arrival.arrived.promise, () => {});
}

function whyLate(page: Page, call: ChannelCall, arrival: Arrival): Failure {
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

function notPassedOn(call: ChannelCall, outcome: Settled): Failure {
  // Unless it refuses outright, a bridge may have queued the call, or sent it under another name.
  if (outcome.kind === 'threw') {
    return bridgeRefused(call, `threw: ${outcome.message}`).with({ mayHaveRun: !outcome.atOnce });
  }
  return bridgeRefused(call, 'returned without sending it.').with({
    mayHaveRun: true,
    data: isTaggedUndefined(outcome.value) ? undefined : outcome.value,
  });
}

function interpret(call: ChannelCall, outcome: Settled, arrival: Arrival): { envelope: Envelope; error?: ThrownError } {
  const failure = arrival.call?.failure;
  const thrown = failure?.kind === 'threw' ? describeThrown(failure.error) : undefined;
  const error =
    thrown && (arrival.exact || call.type === 'send' || mentions(outcome, thrown.message)) ? thrown : undefined;
  const threw = (message: string): Envelope =>
    fail('RUNTIME', message, {
      recovery: 'The stack is in meta.error. Fix the handler or the arguments, then call again.',
    });

  if (outcome.kind === 'threw') {
    if (arrival.unclonable) throw unclonable(call);
    return { envelope: threw(error?.message ?? outcome.message), error: error ?? describeThrownOutcome(outcome) };
  }
  if (call.type === 'send') return { envelope: error ? threw(error.message) : ok({ received: true }), error };

  const envelope = envelopeOf(outcome.value);
  const isWrappedThrow = !envelope.ok && envelope.detail === error?.message;
  return { envelope: isWrappedThrow ? threw(envelope.detail) : envelope, error };
}

/** Where the arrival is only a guess, its error counts if the page got the same one. */
function mentions(outcome: Settled, message: string): boolean {
  return JSON.stringify(outcome).includes(JSON.stringify(message).slice(1, -1));
}

/** Encoding has turned a field that was `undefined` into a tag, which must not spoil an envelope. */
function envelopeOf(value: Json): Envelope {
  if (!isJsonObject(value) || value.ok !== false) return toEnvelope(value);
  const fields = Object.entries(value).map(([key, field]) => [key, isTaggedUndefined(field) ? undefined : field]);
  const envelope = toEnvelope(Object.fromEntries(fields));
  return envelope.ok ? ok(value) : envelope;
}

function hintsFor({ catalog }: Harness, call: ChannelCall, arrival: Arrival): string | undefined {
  const { prefer } = catalog.describe(call);
  const preferredType = prefer && catalog.typesOf(prefer)[0] === 'send' ? 'send' : 'invoke';
  const hints = [
    prefer && `Prefer "${prefer}": POST ${callPath(preferredType, prefer)}.`,
    arrival.call && !arrival.exact && 'The handler got other arguments than were sent: the bridge changed them.',
  ];
  return hints.filter(Boolean).join(' ') || undefined;
}
