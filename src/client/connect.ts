import { Deadline } from '../shared/deadline.js';
import { badOption } from '../shared/failure.js';
import { MAX_TIMEOUT_MS } from '../shared/limits.js';
import { appOver } from './app.js';
import { Connection } from './connection.js';
import { HarnessError, rethrow } from './harnessError.js';
import { routes } from './routeTable.js';
import type { App, ConnectOptions } from './types.js';

const DEFAULT_WAIT_MS = 30_000;
/** A page that is ready still needs a moment to say so. */
const ONE_LOOK_MS = 500;

/**
 * Waits until a running app can take calls.
 *
 * @example
 * import { connect } from 'electron-dev-harness/client';
 *
 * const app = await connect();
 * console.log(await app.invoke('notes:list'));
 */
export function connect(options: ConnectOptions = {}): Promise<App> {
  return open(options).catch(rethrow);
}

async function open(options: ConnectOptions): Promise<App> {
  const { port, token, timeout = DEFAULT_WAIT_MS, ...others } = options;
  if (typeof options !== 'object' || Object.keys(others).length > 0 || !(timeout >= 0))
    throw badOption('connect takes an object with port, token and timeout.', 'Call it as connect({ port: 3010 }).');
  const connection = new Connection('client', port, token);
  const health = routes.find(({ name }) => name === 'health') as (typeof routes)[number];
  const deadline = new Deadline(Math.min(timeout, MAX_TIMEOUT_MS));
  // The first request waits for the app to listen, and the second for a window.
  await connection.ask(health, {}, { waitMs: deadline.remaining });
  const wait = Math.max(ONE_LOOK_MS, Math.floor(deadline.remaining));
  const reply = await connection.ask(health, { wait }, { waitMs: deadline.remaining });
  if (!reply.ok) throw new HarnessError(reply as never);
  return appOver(connection);
}
