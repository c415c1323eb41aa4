// What the main process and the faults' script in a page say to each other.
import type { Pattern } from './patterns.js';

export const SCRIPT_KEY = 'electron-dev-harness.network-faults';

/** The function through which a page asks. It takes the JSON of a `Question`. */
export const ASK_BINDING = '__devHarnessNetworkFault';

export interface Orders {
  isOffline: boolean;
  /** The page asks before it sends a request to one of these. */
  patterns: Pattern[];
}

/** With no `request`, the page has given up the one with this `id`. */
export interface Question {
  id: number;
  request?: { method: string; url: string; headers: Record<string, string>; body?: string };
}

export interface PageReply {
  status: number;
  statusText: string;
  headers: Record<string, string>;
  text?: string;
}

export type Verdict = 'send' | 'fail' | PageReply;
