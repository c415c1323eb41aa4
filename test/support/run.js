import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { inject, onTestFinished, vi } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { createPlainApp, tempFolder } from './appFolder.js';
import { clientFor } from './client.js';
import { follow, forWholeFile, remove } from './launch.js';

export const CLI = inRoot('dist/testing/cli.cjs');

/** A home for one test, so that its apps meet no others. */
export async function scratchHome(onCleanUp = onTestFinished) {
  const home = await tempFolder();
  onCleanUp(() => remove(home));
  return home;
}

export function envIn(home, env) {
  return { ...inject('electron').env, HOME: home, USERPROFILE: home, TMPDIR: home, ...env };
}

/** The command line that starts Electron on an app. */
export function electronOn(...args) {
  const { executable, flags } = inject('electron');
  return [executable, ...args, ...flags];
}

/** Runs the package's command to its end. */
export async function cli(args, { home, env, cwd } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: envIn(home ?? (await scratchHome()), env) });
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { stdout, stderr, status, signal };
}

/**
 * The plain app under `run`, or with `bare` on its own. `command` makes the command line from the app's folder. `waitFor` is `ready`, `server` or
 * `nothing`.
 */
export async function runApp(
  { files, folder, home, options = [], command = electronOn, env, cliPath = CLI, bare, waitFor = 'ready' } = {},
  onCleanUp = onTestFinished,
) {
  home ??= await scratchHome(onCleanUp);
  if (!folder) {
    folder = await createPlainApp(files);
    onCleanUp(() => remove(folder));
  }
  const [program, ...args] = [
    ...(bare ? [] : [process.execPath, cliPath, 'run', ...options, '--']),
    ...command(folder),
  ];
  const running = follow(spawn(program, args, { cwd: folder, env: envIn(home, env), detached: true }));
  onCleanUp(running.kill);
  // `run` prints its address only once there is an app.
  const gateway = () =>
    vi.waitFor(
      async () => {
        const records = await readdir(join(home, '.cache/electron-dev-harness/running'));
        return clientFor(Number(/-(\d+)/.exec(records[0])[1]));
      },
      { timeout: 30_000, interval: 20 },
    );
  if (waitFor === 'nothing') return { ...running, folder, home, gateway };
  const client = await running.client();
  if (waitFor === 'ready') await client.ready();
  const open = (kind, given = {}) => client.inMain(`require('./windows.cjs').${kind}(${JSON.stringify(given)})`);
  return { ...running, ...client, folder, home, open };
}

export const sharedRun = (options) => forWholeFile((onCleanUp) => runApp(options, onCleanUp));

/** Files for a plain app whose main is `body`. */
export function plainMain(body) {
  return {
    'main.cjs': `
      const { app, ipcMain, BrowserWindow, session, webContents } = require('electron');
      const { openView, openWindow } = require('./windows.cjs');
      require('./handlers.cjs');
      (async () => { ${body} })().catch((error) => console.error('main failed', error));`,
  };
}

/** Options for a window whose page can `require('electron')`, as source text. */
export const NODE_WINDOW = `{ webPreferences: { nodeIntegration: true, contextIsolation: false } }`;
