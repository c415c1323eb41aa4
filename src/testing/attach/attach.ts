import { app } from 'electron';
import { connect, type Socket } from 'node:net';
import { messageOf } from '../../ipc/envelope.js';
import { endWithRun } from '../../shared/run/endWithRun.js';
import { readMetadataFile } from '../../shared/run/metadataFile.js';
import { addHook, markStarted, removeHook, type RunMessage, type RunOrders } from '../../shared/run/runProtocol.js';
import type { Metadata } from '../../shared/settings.js';
import { HOOKS, markDegraded } from '../core/degradation.js';
import { beforeAppLoads } from '../core/electronInternals.js';
import { printLine, sharedHost, type Say } from '../host.js';

/** Puts the harness into an app that `run` has started, before any of the app's code. */
export function attach(orders: RunOrders): void {
  // An app can outlive `run`: after `app.relaunch()`, or behind a launcher that detaches it.
  const hasRun = markStarted(orders);
  const say = hasRun ? reportTo(orders) : printLine;
  if (hasRun) endWithRun(orders, () => app.quit());
  let hasApp = false;
  const start = (): void => {
    hasApp = true;
    const { pid, socket, port, bridge, redact, isolate } = orders;
    const settings = { port, bridge, redact, isolate, metadata: metadataOf(orders, say) };
    if (sharedHost().adopt({ identity: { pid, socket }, settings, say })) keepHookOnRelaunch(orders);
  };
  beforeAppLoads(app, start);
  app.once('ready', () => {
    if (hasApp) return;
    if (!process.defaultApp)
      return say('warn', "Not started: this is a packaged app, or Electron was given no app's folder or main file.");
    start();
    markDegraded(HOOKS.earlyStart, 'Electron loaded the app without calling app.setAppPath');
  });
}

/** `run` prints for the app, since a launcher between them may hide the app's output. */
function reportTo(orders: RunOrders): Say {
  let connection: Socket | undefined;
  return (level, line) => {
    connection ??= connect(orders.socket)
      .on('error', () => {})
      .resume()
      .unref();
    const message: RunMessage = { pid: process.pid, level, line };
    connection.write(`${JSON.stringify(message)}\n`, (error) => error && printLine(level, line));
  };
}

/** Read anew at each restart. `run` has checked it once, but it may have been edited since. */
function metadataOf({ metadata }: RunOrders, say: Say): Metadata | undefined {
  try {
    return metadata === undefined ? undefined : readMetadataFile(metadata);
  } catch (error) {
    say('warn', `Going on without ${messageOf(error)}`);
    return undefined;
  }
}

/** The next instance inherits the environment of this moment, from which the hook has taken itself out. */
function keepHookOnRelaunch(orders: RunOrders): void {
  const relaunch = app.relaunch.bind(app);
  app.relaunch = (...options) => {
    addHook(process.env, orders);
    try {
      return relaunch(...options);
    } finally {
      removeHook(process.env);
    }
  };
}
