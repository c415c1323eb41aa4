// What the main process and the harness's own preload say to each other.
import type { FileOp } from '../fileCalls.js';
import type { CallType } from '../ipc/ipcCall.js';
import type { NativeCall } from '../nativeCalls.js';
import type { ListenersMessage } from './listenersProtocol.js';

/** Messages go by `postMessage`, which fires no `ipc-message` event, and the app's listeners never get them. */
export const OWN_CHANNEL = 'electron-dev-harness:';

/** A DOM event, which crosses worlds at once. Its `detail` is the id of the request that the page now works for. */
export const WORK_EVENT = 'electron-dev-harness:work';

/** The same for a call of a channel. The preload cancels it to say that it has taken the request id. */
export const CALL_EVENT = 'electron-dev-harness:call';

/** The same for an input event, whose listeners run one by one with the promise callbacks in between. */
export const INPUT_EVENT = 'electron-dev-harness:input';

/** Asks whether the last `send` had this request id. The preload cancels it if so. */
export const SENT_EVENT = 'electron-dev-harness:sent';

/** Its `detail` is the JSON of an `Uncaught`. */
export const THREW_EVENT = 'electron-dev-harness:threw';

/** Has the preload report at once the requests that it has timed. */
export const REPORT_FETCHED_EVENT = 'electron-dev-harness:report-fetched';

/** Has the preload report each `NativeCall` from now on. */
export const WATCH_NATIVE_EVENT = 'electron-dev-harness:watch-native';

/**
 * A function that a DevTools session may give the preload's world. It is called like a `working` message is sent, and so
 * tells the same in line with that session's events.
 */
export const WORK_BINDING = '__devHarnessWorking';

/** What a page's own timeline says of a request. `time` is its start in epoch milliseconds, and `status` may be 0. */
export type TimedRequest = [url: string, initiator: string, time: number, ms: number, status: number];

export const MAX_TIMED_REQUESTS = 200;

export interface Uncaught {
  message: string;
  /** As `file:line:column`, in the running code. A reply has it as `path:line`, in the source. */
  at?: string;
  isRejection?: true;
}

/** A data: URL holds a whole file. This much tells one URL from another. */
export const MAX_URL_LENGTH = 2000;

/** A request id covers the promise callbacks that follow at once, up to a chain of this length. */
export const TURN_HOPS = 50;

export interface DirectCall {
  id: string;
  requestId: string;
  type: CallType;
  channel: string;
  /** A send that only a listener to `ipc-message-sync` serves. */
  isSync?: boolean;
  /** Wall-clock time after which the preload must not start the call. */
  notAfter: number;
}

/** The push that comes next, on this channel, is one that a request has caused. */
export interface TracedPush {
  requestId: string;
  next: string;
}

/** The channels on which the preload takes its orders: a `DirectCall` with its arguments, and a `TracedPush`. */
export const CALL_ORDER = `${OWN_CHANNEL}call`;
export const PUSH_ORDER = `${OWN_CHANNEL}push`;

/**
 * A page without isolation can rewrite a message's arguments, but not its channel. So there a `DirectCall` is first sent
 * as a channel's name: this, and its JSON.
 */
export const SEALED_ORDER = `${OWN_CHANNEL}sealed:`;

export type DirectOutcome = { kind: 'value' | 'threw'; value: unknown } | { kind: 'expired' };

export type PreloadMessage =
  | { kind: 'hello'; isIsolated: boolean }
  /** The app's own code in this document has a way to IPC. */
  | { kind: 'wired' }
  /** A hook of the preload's did not take. */
  | { kind: 'degraded'; cause: string }
  /** The globals that preloads have set, in a page without isolation. */
  | { kind: 'assigned'; names: string[] }
  | { kind: 'uses'; path: string; channel: string }
  /** Until the next one, the page works for this request, or with '' for none. */
  | { kind: 'working'; requestId: string }
  /** The invoke that follows at once is for this request. */
  | { kind: 'invoking'; requestId: string; channel: string }
  | ({ kind: 'threw'; requestId: string } & Uncaught)
  /** The page is setting out for a URL, for this request or with '' for none. */
  | { kind: 'leaving'; requestId: string; url: string; isDownload: boolean }
  /** `ipcRenderer` has refused a call. `args` is JSON, and `pageStack` is from the page's world, if that is another. */
  | { kind: 'unsent'; type: CallType; channel: string; args: string; stack: string; pageStack?: string }
  /** The page's own process has changed a file, or failed to. */
  | { kind: 'file'; requestId: string; op: FileOp; path: string; to?: string; error?: string }
  /** With `call`, that one begins. Without, it has ended. */
  | { kind: 'native'; id: number; call?: NativeCall; error?: string }
  | { kind: 'fetched'; requests: TimedRequest[] }
  | { kind: 'password'; value: string }
  | ListenersMessage
  | { kind: 'reply'; id: string; outcome: DirectOutcome };

/** How `ipcRenderer` and `contextBridge` refuse a value. */
export const CLONE_ERROR = 'An object could not be cloned.';

/** How deep in an exposed object functions are looked for. */
export const MAX_BRIDGE_DEPTH = 8;

const HOLDER_TAGS = ['[object Object]', '[object Array]', '[object Module]'];

/** False for what has a type of its own, such as a Map, a promise, bytes or a DOM node. */
export function isFunctionHolder(value: unknown): value is object {
  return HOLDER_TAGS.includes(Object.prototype.toString.call(value));
}
