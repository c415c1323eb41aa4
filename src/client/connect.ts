import { Deadline } from '../testing/deadline.js';
import { appOver } from './app.js';
import { Connection } from './connection.js';
import { badOption, HarnessError, type FailureFields } from './harnessError.js';
import { routes } from './routeTable.js';
import type { App, ConnectOptions } from './types.js';

const DEFAULT_WAIT_MS = 30_000;

/**
 * Waits until a running app can take calls.
 *
 * @example
 * import { connect } from 'electron-dev-harness/client';
 *
 * const app = await connect();
 * console.log(await app.invoke('notes:list'));
 */
export async function connect(options: ConnectOptions = {}): Promise<App> {
  const { port, token, timeout = DEFAULT_WAIT_MS, ...others } = options;
  if (typeof options !== 'object' || Object.keys(others).length > 0 || !(timeout >= 0)) {
    throw badOption('connect takes an object with port, token and timeout.', 'Call it as connect({ port: 3010 }).');
  }
  const connection = new Connection(port, token);
  const health = routes.find(({ name }) => name === 'health') as (typeof routes)[number];
  const deadline = new Deadline(timeout);
  for (;;) {
    try {
      // The first request waits for the app to listen, and the second for a window.
      await connection.ask(health, {}, { waitMs: deadline.remaining });
      const wait = Math.max(1, Math.ceil(deadline.remaining));
      const reply = await connection.ask(health, { wait }, { waitMs: deadline.remaining });
      if (!reply.ok) throw new HarnessError(reply as unknown as FailureFields);
      return appOver(connection);
    } catch (error) {
      const isRestarting = error instanceof HarnessError && error.reason === 'app-quit';
      if (!isRestarting || deadline.passed) throw error;
    }
  }
}
