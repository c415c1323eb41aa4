// What `electron-dev-harness run` and the Electron that its command starts say to each other.

import { writeFileSync } from 'node:fs';
import { orUndefined } from '../orUndefined.js';
import type { RedactOptions } from '../settings.js';

const RUN_VARIABLE = 'DEV_HARNESS_RUN';

/** Tells one `run` from every other. */
export interface RunIdentity {
  pid: number;
  /** Where it listens. It is gone once `run` has ended. */
  socket: string;
}

/** In RUN_VARIABLE, as JSON. */
export interface RunOrders extends RunIdentity {
  /** An Electron makes this file, which takes less time than to connect, and cannot be outrun by its exit. */
  startedFile: string;
  /** What `run` has added to NODE_OPTIONS. */
  nodeOption: string;
  port?: number;
  bridge?: string;
  isolate?: boolean;
  redact?: RedactOptions;
  /** An absolute path. */
  metadata?: string;
}

/** One line of JSON from the app, for `run` to print. */
export interface RunMessage {
  pid: number;
  level: 'log' | 'warn';
  line: string;
}

/** All that `run` ever sends: the app is to end, though `run` itself has ended in good order. */
export const END_ORDER = 'end';

/** False if that `run` has ended. */
export const markStarted = ({ startedFile }: RunOrders): boolean =>
  orUndefined(() => (writeFileSync(startedFile, ''), true)) ?? false;

export function addHook(env: NodeJS.ProcessEnv, orders: RunOrders): void {
  env[RUN_VARIABLE] = JSON.stringify(orders);
  // Last, since what is there may be what makes the hook loadable, as Yarn's .pnp.cjs is.
  env.NODE_OPTIONS = [env.NODE_OPTIONS, orders.nodeOption].filter(Boolean).join(' ');
}

/** Leaves the environment as it would be without `run`, and returns the orders that were in it. */
export function removeHook(env: NodeJS.ProcessEnv): RunOrders | undefined {
  const text = env[RUN_VARIABLE];
  if (!text) return undefined;
  const orders = JSON.parse(text) as RunOrders;
  const others = env.NODE_OPTIONS?.replace(orders.nodeOption, '').trim();
  delete env[RUN_VARIABLE];
  if (others) env.NODE_OPTIONS = others;
  else delete env.NODE_OPTIONS;
  return orders;
}
