// What the main process and the runtime inside a page say to each other.
import type { loops } from '../../features/execute/loopGuard.js';
import type { CallType } from '../ipc/ipcCall.js';
import type { Json } from '../../../shared/values/json.js';

export const RUNTIME_KEY = 'electron-dev-harness.page';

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
  /** Its caller wants effects, so all that the bridge does for it must bear its request id. */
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

export interface Exposure {
  /** The preload's globals, beside those of `contextBridge`. */
  globals: string[];
}

export interface FunctionCall extends Call, Exposure {
  /** The first of these that names a function is called. */
  paths: string[];
}

export interface Probe {
  parsing: boolean;
  isErrorPage: boolean;
  hasBridge: boolean;
}

export type Outcome =
  | { kind: 'value'; value: Json }
  | { kind: 'threw'; message: string; error: Json; atOnce?: boolean }
  | { kind: 'too-large'; excess: string }
  /** There is no such bridge or function. `otherBridge` names an exposed object that looks like a bridge. */
  | { kind: 'missing'; otherBridge?: string }
  | { kind: 'expired' };

/** A deferred call has not begun, since one before it has to go another way, or is being held back. */
export type QueueOutcome = Outcome | { kind: 'deferred' };

/** Outcomes cross as JSON text: `executeJavaScript` on a frame would lose Maps, BigInts and `undefined`. */
export interface PageRuntime {
  probe(bridge: string): Probe;
  /** Resolves to a line for each outcome there is, or to none when the next exchange comes. */
  exchange(exchange: string): Promise<string>;
  functions(exposure: string): string;
  callFunction(functionCall: string): Promise<string>;
  state(bridge: string): Promise<string>;
  /** The JSON of a preview of each value. */
  previews(values: unknown[], budget: number): string;
  loops: typeof loops;
  disarmLoops(id: string): boolean;
  grant(ticket: string): void;
  /** True once for each ticket that this document was granted. The ticket is the request id of the code that follows. */
  spend(ticket: string): boolean;
  outcomeOf(kind: 'value' | 'threw', value: unknown): string;
}
