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
  /** The state sources that could not be read. */
  errors?: Record<string, unknown>;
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
