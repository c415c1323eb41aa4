import type { RequestScope } from '../requests/requestScope.js';
import type { Fault } from '../../features/faults/faults.js';
import type { TraceEntry } from '../../features/trace/trace.js';

export type CallType = 'invoke' | 'send';

/** `error` is what was thrown, or for `declined` the value by which the handler said that it has failed. */
export interface CallFailure {
  kind: 'threw' | 'declined';
  error: unknown;
}

interface Message {
  readonly channel: string;
  args: unknown[];
  /** The request that it comes of, if any. */
  scope?: RequestScope;
}

/** A message from a page that nothing handled. */
export interface UnhandledCall extends Message {
  readonly type: CallType;
  readonly window: number;
  /** A listener to all of the page's messages has seen it, which may be the app's way to handle it. */
  readonly hadCatchAll?: boolean;
}

/** One message from the main process to a page. */
export interface Push extends Message {
  readonly window: number | undefined;
  /** The function that the app called, which is still running. */
  readonly callee: (...args: never[]) => unknown;
}

/** One message from a page to a handler, whoever sent it. */
export interface IpcCall extends UnhandledCall {
  readonly startedAt: number;
  /** Set once the handler has finished. */
  ms?: number;
  /** What the handler returned, or what a listener that expects `sendSync` has answered to a plain send. */
  result?: unknown;
  failure?: CallFailure;
  /** True if a caller chose its arguments, and not the app's own code. */
  fromHarness?: boolean;
  fault?: Fault;
  traced?: TraceEntry;
  /** Runs the handler in the context of its cause. */
  within?<Result>(work: () => Result): Result;
  onEnd?(): void;
  /** Called once the handler has finished without a failure. */
  onSuccess?(): void;
}
