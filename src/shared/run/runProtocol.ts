// What `electron-dev-harness run` and the Electron that its command starts say to each other.

import { constants, fstatSync, writeFileSync } from 'node:fs';
import type { Ending, FromApp } from '../gateway/protocol.js';
import { orUndefined } from '../orUndefined.js';
import { asOwnWork } from '../ownWork.js';
import type { RedactOptions } from '../settings.js';

const RUN_VARIABLE = 'DEV_HARNESS_RUN';
/** It makes no file. */
const APPEND_ONLY = (constants.O_WRONLY | constants.O_APPEND) as never;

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
  /** Where the `run` that holds the port listens for the app. It is the outermost one, as for the next two. */
  gateway: string;
  notesFile: string;
  /** Set if `run` does not read the command's output itself: what its stdout and stderr are. */
  terminal?: string[];
  /** For the next instance after `app.relaunch()`. */
  lastPort?: number;
  /** What `run` has added to NODE_OPTIONS. */
  nodeOption: string;
  port?: number;
  bridge?: string;
  isolate?: boolean;
  redact?: RedactOptions;
  /** An absolute path. */
  metadata?: string;
}

export type Note =
  | { kind: 'say'; level: 'log' | 'warn'; line: string }
  | { kind: 'output'; text: string }
  | { kind: 'message'; pid: number; message: FromApp }
  | { kind: 'exit'; pid: number; ending: Ending };

/** In a file, so that it arrives though its writer ends on the next line. False if its reader has ended. */
export const appendNote = (file: string, note: object): boolean =>
  orUndefined(() => (asOwnWork(() => writeFileSync(file, `${JSON.stringify(note)}\n`, { flag: APPEND_ONLY })), true)) ??
  false;

export const addNote = ({ notesFile }: Pick<RunOrders, 'notesFile'>, note: Note): boolean =>
  appendNote(notesFile, note);

/** Tells one terminal, pipe or file from another. */
export function streamIdOf(descriptor: number): string {
  // Without `bigint`, the result of a socket stays in a buffer that makes Node's next `realpathSync` skip its links.
  const { dev, ino, rdev } = orUndefined(() => fstatSync(descriptor, { bigint: true })) ?? {};
  return [dev, ino, rdev].join();
}

export const endingOf = (code: number | null, signal: string | null): Ending =>
  signal ? { signal } : { code: code ?? undefined };

/** All that `run` sends on `socket`: the app is to end, though `run` itself has ended in good order. */
export const END_ORDER = 'end';

/** False if that `run` has ended. */
export const markStarted = ({ startedFile }: RunOrders): boolean =>
  orUndefined(() => (writeFileSync(startedFile, ''), true)) ?? false;

/** An app writes the name of its latest event of quitting here. */
export const quitFileOf = ({ startedFile }: Pick<RunOrders, 'startedFile'>, pid: number): string =>
  `${startedFile}-${pid}`;

export const QUIT_EVENTS = ['before-quit', 'will-quit'] as const;

export function addHook(env: NodeJS.ProcessEnv, orders: RunOrders): void {
  env[RUN_VARIABLE] = JSON.stringify(orders);
  // Last, since what is there may be what makes the hook loadable, as Yarn's .pnp.cjs is.
  env.NODE_OPTIONS = [env.NODE_OPTIONS, orders.nodeOption].filter(Boolean).join(' ');
}

export const ordersIn = (env: NodeJS.ProcessEnv): RunOrders | undefined =>
  env[RUN_VARIABLE] ? (JSON.parse(env[RUN_VARIABLE]) as RunOrders) : undefined;

/** Leaves the environment as it would be without `run`, and returns the orders that were in it. */
export function removeHook(env: NodeJS.ProcessEnv): RunOrders | undefined {
  const orders = ordersIn(env);
  if (!orders) return undefined;
  const others = env.NODE_OPTIONS?.replace(orders.nodeOption, '').trim();
  delete env[RUN_VARIABLE];
  if (others) env.NODE_OPTIONS = others;
  else delete env.NODE_OPTIONS;
  return orders;
}
