// What the main process and the harness's own preload say to each other.
import type { CallType } from '../traffic/ipcCall.js';

/** Messages go by `postMessage`, which fires no `ipc-message` event, and the app's listeners never get them. */
export const OWN_CHANNEL = 'electron-dev-harness:';

/** A DOM event, which crosses worlds at once. Its `detail` is the mark of the request that the page now works for. */
export const MARK_EVENT = 'electron-dev-harness:mark';

/** The same for a call of a channel. The preload cancels it to say that it has taken the mark. */
export const CALL_MARK_EVENT = 'electron-dev-harness:call';

/** The same for an input event, whose listeners run one by one with the promise callbacks in between. */
export const INPUT_MARK_EVENT = 'electron-dev-harness:input';

/** Asks whether the last `send` had this mark. The preload cancels it if so. */
export const SENT_EVENT = 'electron-dev-harness:sent';

/** Its `detail` is the JSON of an `Uncaught`. */
export const THREW_EVENT = 'electron-dev-harness:threw';

export interface Uncaught {
  message: string;
  /** As `file:line`. */
  at?: string;
  isRejection?: true;
}

/** A data: URL holds a whole file. This much tells one URL from another. */
export const MAX_URL_LENGTH = 2000;

/** A mark covers the promise callbacks that follow at once, up to a chain of this length. */
export const TURN_HOPS = 50;

export interface DirectCall {
  id: string;
  mark: string;
  type: CallType;
  channel: string;
  /** Wall-clock time after which the preload must not start the call. */
  notAfter: number;
}

/** The push that comes next, on this channel, is one that a request has caused. */
export interface MarkedPush {
  mark: string;
  next: string;
}

/** The channels on which the preload takes its orders: a `DirectCall` with its arguments, and a `MarkedPush`. */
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
  | { kind: 'mark'; mark: string }
  /** The invoke that follows at once is for this request. */
  | { kind: 'invoking'; mark: string; channel: string }
  | ({ kind: 'threw'; mark: string } & Uncaught)
  /** The page is setting out for a URL, for this request or with '' for none. */
  | { kind: 'leaving'; mark: string; url: string; isDownload: boolean }
  | { kind: 'password'; value: string }
  | { kind: 'reply'; id: string; outcome: DirectOutcome };
