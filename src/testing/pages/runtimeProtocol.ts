// What the main process and the runtime inside a page say to each other.
import type { CallType } from '../traffic/recorder.js';
import type { Json } from '../values/json.js';

export const RUNTIME_KEY = 'electron-dev-harness.page';

export interface PageCall {
  bridge: string;
  type: CallType;
  channel: string;
  args: Json[];
  /** Wall-clock time after which the page must not start the call. */
  notAfter: number;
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
  | { kind: 'no-bridge' }
  | { kind: 'expired' };

/** Outcomes cross as JSON text: `executeJavaScript` on a frame would lose Maps, BigInts and `undefined`. */
export interface PageRuntime {
  probe(bridge: string): Probe;
  call(pageCall: string): Promise<string>;
  state(bridge: string): Promise<string>;
  grant(ticket: string): void;
  /** True once for each ticket that this document was granted. */
  spend(ticket: string): boolean;
  outcomeOf(kind: 'value' | 'threw', value: unknown): string;
}
