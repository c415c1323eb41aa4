// What the main process and the runtime inside a page say to each other.
import type { CallType } from '../traffic/ipcCall.js';
import type { Json } from '../values/json.js';

export const RUNTIME_KEY = 'electron-dev-harness.page';

export interface Call {
  args: Json[];
  /** Of the request's cause. */
  mark: string;
  /** Wall-clock time after which the page must not start the call. */
  notAfter: number;
}

export interface PageCall extends Call {
  bridge: string;
  type: CallType;
  channel: string;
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

/** Outcomes cross as JSON text: `executeJavaScript` on a frame would lose Maps, BigInts and `undefined`. */
export interface PageRuntime {
  probe(bridge: string): Probe;
  call(pageCall: string): Promise<string>;
  functions(exposure: string): string;
  callFunction(functionCall: string): Promise<string>;
  state(bridge: string): Promise<string>;
  /** The JSON of a snapshot of each value. */
  snapshots(values: unknown[], budget: number): string;
  grant(ticket: string): void;
  /** True once for each ticket that this document was granted. The ticket is the mark of the code that follows. */
  spend(ticket: string): boolean;
  outcomeOf(kind: 'value' | 'threw', value: unknown): string;
}
