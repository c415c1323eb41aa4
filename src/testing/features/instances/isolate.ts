import { app } from 'electron';
import { mkdirSync } from 'node:fs';
import { basename, isAbsolute, join, resolve, sep } from 'node:path';
import { appIdOf } from '../../../shared/apps/identity.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { defineHook } from '../../core/degradation.js';
import { realPathOf } from './userDataClaims.js';

export const ISOLATION = defineHook(
  'isolate',
  'The app uses its real userData, in spite of --isolate.',
  "Give it another with Electron's --user-data-dir.",
);

const DATA_PATHS = new Set(['appData', 'userData', 'sessionData']);

let isIsolated = false;

/** Readable, and different for each path. */
const folderNameFor = (path: string): string => `${basename(path)}-${appIdOf(path)}`;

/**
 * Moves `appData`, from which Electron derives `userData`, and from that `sessionData` and the single-instance lock. So
 * the app may rename itself, and one that migrates an older folder of its own cannot carry the real one off.
 */
export function isolate(): void {
  if (isIsolated) return;
  if (app.isReady()) throw new Error('The app had started before the harness');
  const root = join(app.getPath('appData'), 'electron-dev-harness', folderNameFor(realPathOf(app.getAppPath())));
  const setPath = app.setPath.bind(app);

  /** Each path has a stand-in of its own, so that an app's profiles stay apart. */
  const standInFor = (path: string): string => {
    const standIn = `${path}${sep}`.startsWith(`${root}${sep}`) ? path : join(root, folderNameFor(path));
    // An app may have made the real folder, and count on its being there.
    orUndefined(() => mkdirSync(standIn, { recursive: true, mode: 0o700 }));
    return standIn;
  };
  app.setPath = (name, path) => {
    // Electron refuses any other path in its own words.
    const isMoved = DATA_PATHS.has(name) && typeof path === 'string' && isAbsolute(path);
    setPath(name, isMoved ? standInFor(resolve(path)) : path);
  };
  app.setPath('appData', root);
  const fromSwitch = app.commandLine.getSwitchValue('user-data-dir');
  if (fromSwitch) app.setPath('userData', resolve(fromSwitch));
  isIsolated = true;
}
