// What the main process and a page say to each other about a call.
import type { Json } from '../../../shared/values/json.js';
import type { Outcome } from '../../../shared/values/outcome.js';
import type { CallType } from '../../core/ipc/ipcCall.js';

export interface Call {
  args: Json[];
  /** The request that it is for. */
  requestId: string;
  /** Wall-clock time after which the page must not start the call. */
  notAfter: number;
}

export interface PageCall extends Call {
  bridge: string;
  type: CallType;
  channel: string;
  id: number;
  /** All that the bridge does for it must bear its request id. */
  isFollowed?: boolean;
  batch?: number;
  /** It begins when the one before it in its batch has ended. */
  inOrder?: boolean;
}

/** Chromium ends a renderer whose message is too large. One call may exceed this, but none is added to it. */
export const MAX_EXCHANGE_LENGTH = 4_000_000;

export interface Exchange {
  calls: PageCall[];
  /** The ids of calls that will get no result. */
  skip: number[];
  /** Send what a batch has so far. */
  hurry: boolean;
}

export type CallOutcome =
  | Outcome
  /** There is no such bridge or function. `otherBridge` names an exposed object that looks like a bridge. */
  | { kind: 'missing'; otherBridge?: string }
  | { kind: 'expired' };

/** A deferred call has not begun, since one before it has to go another way, or is being held back. */
export type QueueOutcome = CallOutcome | { kind: 'deferred' };
