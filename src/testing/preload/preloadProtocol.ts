// What the main process and the harness's own preload say to each other.
import type { CallType } from '../traffic/recorder.js';

/** Messages go by `postMessage`, which fires no `ipc-message` event, and the app's listeners never get them. */
export const OWN_CHANNEL = 'electron-dev-harness:';

/** A DOM event, which crosses worlds at once. Its `detail` is the mark of a call that begins, or '' at its end. */
export const MARK_EVENT = 'electron-dev-harness:mark';

/**
 * Travels as JSON in the channel's name, after OWN_CHANNEL. Without isolation, a page can rewrite a message's
 * arguments on their way in, but not its name.
 */
export interface DirectCall {
  id: string;
  type: CallType;
  channel: string;
  /** Wall-clock time after which the preload must not start the call. */
  notAfter: number;
}

export type DirectOutcome = { kind: 'value' | 'threw'; value: unknown } | { kind: 'expired' };

export type PreloadMessage =
  | { kind: 'hello' }
  /** The globals that preloads have set, in a page without isolation. */
  | { kind: 'assigned'; names: string[] }
  | { kind: 'uses'; path: string; channel: string }
  /** The very next message from this page is part of the marked call. */
  | { kind: 'mark'; mark: string; channel: string }
  | { kind: 'reply'; id: string; outcome: DirectOutcome };
