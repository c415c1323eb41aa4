// From what a page reports of a call, and what the main process saw of it, to the reply.
import { fail, ok, toEnvelope, type Envelope } from '../../../ipc/envelope.js';
import type { Words } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { resultTooLarge } from '../../../shared/failure.js';
import { describeThrown, describeThrownOutcome, type ThrownError } from '../../../shared/thrownError.js';
import { isJsonObject, isTaggedUndefined, type Json } from '../../../shared/values/json.js';
import type { Outcome } from '../../../shared/values/outcome.js';
import type { IpcCall } from '../../core/ipc/ipcCall.js';
import { pageBusy } from '../../core/pages/pageFailures.js';
import type { CallOutcome } from './protocol.js';

export type Settled = Extract<Outcome, { kind: 'value' | 'threw' }>;

export type CallMeta = {
  via: 'bridge' | 'ipcRenderer';
  window: number;
  ms: number;
  /** The channel that an exposed function used. */
  channel?: string;
  error?: ThrownError;
  handlerFailed?: true;
  hint?: Words;
};

export type CallReply = Envelope & { meta: CallMeta };

export interface CallResult {
  envelope: Envelope;
  error?: ThrownError;
  /** The envelope is `ok`, and its data is what the page got of a call that failed. */
  handlerFailed?: true;
}

/** Throws the failure of a call that began too late, or whose result did not fit. */
export function requireSettled(
  outcome: Exclude<CallOutcome, { kind: 'missing' }>,
  window: number,
  deadline: Deadline,
): Settled {
  if (outcome.kind === 'expired') throw pageBusy(window, deadline.ms);
  if (outcome.kind === 'too-large') throw resultTooLarge(outcome.excess);
  return outcome;
}

/** What the handler of this call threw, with the stack that Electron keeps from the page. */
export function thrownIn(call: IpcCall | undefined): ThrownError | undefined {
  return call?.failure?.kind === 'threw' ? describeThrown(call.failure.error) : undefined;
}

/** Where it is only a guess that a call is ours, its error counts if the page got the same one. */
export function mentions(outcome: Settled, { message }: ThrownError): boolean {
  return JSON.stringify(outcome).includes(JSON.stringify(message).slice(1, -1));
}

export function threw(error: ThrownError): CallResult {
  const recovery = 'The stack is in meta.error. Fix the handler or the arguments, then call again.';
  return { envelope: fail('RUNTIME', error.message, { recovery }), error };
}

/** `error` is what the handler threw, if it did. `call` is the one whose result this is. */
export function resultOf(outcome: Settled, error: ThrownError | undefined, call?: IpcCall): CallResult {
  if (outcome.kind === 'threw') return threw(error ?? describeThrownOutcome(outcome));
  const envelope = envelopeOf(outcome.value);
  const isWrappedThrow = error && !envelope.ok && envelope.detail === error.message;
  if (isWrappedThrow) return threw(error);
  const hasFailed = error !== undefined || call?.failure?.kind === 'declined';
  return { envelope, error, handlerFailed: (envelope.ok && hasFailed) || undefined };
}

/** Encoding has turned a field that was `undefined` into a tag, which must not spoil an envelope. */
function envelopeOf(value: Json): Envelope {
  if (!isJsonObject(value) || value.ok !== false) {
    const envelope = toEnvelope(value);
    // A bare `{ ok: true }` is `ok()`.
    return envelope.data === undefined ? ok({ $js: 'undefined' }) : envelope;
  }
  const fields = Object.entries(value).map(([key, field]) => [key, isTaggedUndefined(field) ? undefined : field]);
  const envelope = toEnvelope(Object.fromEntries(fields));
  return envelope.ok ? ok(value) : envelope;
}
