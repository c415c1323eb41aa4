import type { IpcMainInvokeEvent } from 'electron';
import { types } from 'node:util';
import type { ChannelType } from '../../../ipc/channelDefinitions.js';
import type { RequestScope } from '../requests/requestScope.js';

export type InvokeHandler = (event: IpcMainInvokeEvent, ...args: unknown[]) => unknown;

export type CallType = 'invoke' | 'send';

export interface ChannelName {
  channel: string;
  type: ChannelType;
}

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
  interception?: Interception;
  /** Runs the handler for the request that it is tied to. */
  within?<Result>(work: () => Result): Result;
  onEnd?(): void;
}

/** What an interceptor makes of a call. */
export interface Interception {
  readonly name: string;
  /** Holds the call back until it calls `proceed`. */
  readonly hold?: (proceed: () => void) => void;
  /** Returns or throws in the handler's place. It is given the handler of an invoke. */
  readonly replace?: (handler?: InvokeHandler) => unknown;
}

const saysNo = (value: object, key: string): boolean => Object.getOwnPropertyDescriptor(value, key)?.value === false;

/** The one rule for whether a handler that has returned this has failed. */
export function isFailureValue(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || types.isProxy(value)) return false;
  return saysNo(value, 'ok') || saysNo(value, 'success') || types.isNativeError(value);
}
