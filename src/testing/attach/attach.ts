import { app } from 'electron';
import { existsSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../ipc/envelope.js';
import { isAlive } from '../../shared/apps/appRecords.js';
import { orUndefined } from '../../shared/orUndefined.js';
import { asOwnWork } from '../../shared/ownWork.js';
import { printLine, type Say } from '../../shared/printLine.js';
import { readMetadataFile } from '../../shared/run/metadataFile.js';
import { addHook, addNote, QUIT_EVENTS, quitFileOf, removeHook, type RunOrders } from '../../shared/run/runProtocol.js';
import type { Metadata } from '../../shared/settings.js';
import { HOOKS, markDegraded } from '../core/degradation.js';
import { guardEarlyExit } from '../core/earlyExit.js';
import { beforeAppLoads } from '../core/electronInternals.js';
import { makeRoomForListeners } from '../core/listeners.js';
import { sharedHost } from '../host.js';
import { linkToRun } from './runLink.js';

export const quit = (): void => app.quit();

/** Puts the harness into an app that `run` has started, before any of the app's code. */
export function attach(orders: RunOrders, hasRun: boolean): void {
  // `run` prints for the app, since a launcher between them may hide the app's output.
  const say: Say = (level, line) => addNote(orders, { kind: 'say', level, line }) || printLine(level, line);
  // Electron may exit without an app, as for `--version`.
  guardEarlyExit();
  if (hasRun) tellOfQuitting(orders);
  let hasApp = false;
  const start = (): void => {
    hasApp = true;
    const { lastPort, port, bridge, redact, isolate } = orders;
    const settings = { port, bridge, redact, isolate, metadata: metadataOf(orders, say) };
    const connect = hasRun ? () => linkToRun(orders) : undefined;
    const wasKilled = (): boolean => !isAlive(orders.pid) && existsSync(orders.startedFile);
    if (sharedHost().adopt({ connect, lastPort, wasKilled, settings, say })) keepHookOnRelaunch(orders);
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

/** So that `run` sends no signal to an app that has had one. */
function tellOfQuitting(orders: RunOrders): void {
  const write = (event: string): void => asOwnWork(() => writeFileSync(quitFileOf(orders, process.pid), event));
  makeRoomForListeners(app, 1);
  for (const event of QUIT_EVENTS) (app as NodeJS.EventEmitter).on(event, () => orUndefined(() => write(event)));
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
    addHook(process.env, { ...orders, lastPort: sharedHost().port });
    try {
      return relaunch(...options);
    } finally {
      removeHook(process.env);
    }
  };
}
