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
  /** The operation that it asks for or answers, where its channel carries many. */
  procedure?: string;
  /** The request that it comes of, if any. */
  scope?: RequestScope;
}

/** A message from a page that nothing handled. */
export interface UnhandledCall extends Message {
  readonly type: CallType;
  readonly window: number;
}

/** A call that never left its page, since an argument cannot be cloned. */
export interface UnsentCall extends Omit<UnhandledCall, 'args'> {
  /** A preview of the arguments, as JSON. */
  readonly argsJson: string;
  readonly error: string;
}

/** One message of a `MessagePortMain` or a utility process. `in` is towards the main process. */
export interface PostedMessage extends Message {
  readonly type: 'port' | 'utility';
  readonly direction: 'in' | 'out';
  readonly window?: number;
  /** The number of the port, or the process id. */
  readonly peer?: number;
}

/** One message from the main process to a page. */
export interface Push extends Message {
  readonly window: number | undefined;
  /** The function that the app called, which is still running. */
  readonly callee: (...args: never[]) => unknown;
  /** The send that it answers. */
  replyTo?: IpcCall;
}

/** One message from a page to a handler, whoever sent it. */
export interface IpcCall extends UnhandledCall {
  readonly startedAt: number;
  /** Set once the handler has finished. */
  ms?: number;
  /** What the handler returned, what a send was answered with, or what a listener has set as a plain send's `returnValue`. */
  result?: unknown;
  /** It came by `sendSync`. */
  isSync?: boolean;
  /** A send that ends with its answer, and not when its listeners return. */
  awaitsAnswer?: boolean;
  /** `abandoned` if the page has stopped waiting, so that `ms` is no handler's time. */
  answer?: 'given' | 'abandoned';
  /** No listener has it but one to all of the page's messages. */
  isCatchAllOnly?: boolean;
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

/** What tells one kind of call from another. */
export const operationOf = ({ channel, procedure }: { channel: string; procedure?: string }): string =>
  procedure === undefined ? channel : `${channel} ${procedure}`;

const saysNo = (value: object, key: string): boolean => Object.getOwnPropertyDescriptor(value, key)?.value === false;

/** The one rule for whether a handler that has returned this has failed. */
export function isFailureValue(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || types.isProxy(value)) return false;
  return saysNo(value, 'ok') || saysNo(value, 'success') || types.isNativeError(value);
}
