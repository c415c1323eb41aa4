import type { Meta } from './harnessError.js';
import type { RouteMethods } from './routeMethods.js';

export interface ConnectOptions {
  /** The default is `DEV_HARNESS_PORT`, or else the app of the current folder, or else the only one that is running. */
  port?: number;
  /** The default is `DEV_HARNESS_TOKEN`. */
  token?: string;
  /** Milliseconds to wait until the app is ready. The default is 30,000. */
  timeout?: number;
}

export interface Reply<Data = unknown> {
  ok: true;
  data: Data;
  meta?: Meta;
  effects?: {
    logs: Record<string, unknown>[];
    ipc: Record<string, unknown>[];
    io?: Record<string, unknown>[];
    state: StateChange[];
  };
  ran?: Ran;
  profile?: Profile;
  /** The state sources that could not be read. */
  errors?: Record<string, unknown>;
}

/** `at` is `path:line` in the source. `window` is left out for the request's own page. */
interface CodePlace {
  at: string;
  process: 'main' | 'renderer';
  window?: number;
}

/** What `ran: true` adds to a reply. */
export interface Ran {
  /** One that awaits has `atMost` in place of a `count` above 1. */
  functions: (CodePlace & { name: string; count?: number; atMost?: number })[];
  /** Callbacks that were created meanwhile, and whose calls V8 did not count. */
  maybe?: (CodePlace & { name: string })[];
  caught: (CodePlace & { message: string })[];
  /** How many entries are only in `file`. */
  omitted?: number;
  file?: string;
  /** What could not be seen. */
  gaps?: string[];
  note: string;
}

/** What `profile: true` adds to a reply. */
export interface Profile {
  ms: number;
  /** An entry with no `at` is time with none of the app's functions on the stack. */
  top: (Omit<CodePlace, 'at'> & { name: string; at?: string; selfMs: number; totalMs: number; mostlyIn?: string })[];
  waitingMs?: number;
  harnessMs?: number;
  page?: { layoutMs: number; paintMs: number; longTasks: number; longestTaskMs?: number };
  file?: string;
  gaps?: string[];
}

export interface StateChange {
  path: string;
  before?: unknown;
  after?: unknown;
}

/** A running app. Each route is a method that resolves to the reply's `data`, or throws a `HarnessError`. */
export interface App extends RouteMethods {
  readonly port: number;
  /**
   * The same app, with these options on every call.
   *
   * @example
   * await app.with({ window: 2, timeout: 60_000 }).invoke('export:run');
   */
  with(options: { window?: number; timeout?: number }): App;
  /**
   * The whole reply of a route, by the name of its method.
   *
   * @example
   * const { effects } = await app.request('invoke', { channel: 'notes:add', args: ['Milk'], effects: true });
   */
  request<Data = unknown>(name: keyof RouteMethods, input?: Record<string, unknown>): Promise<Reply<Data>>;
}
