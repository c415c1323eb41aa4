import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { afterAll, beforeAll, expect, inject, onTestFinished, vi } from 'vitest';
import { createApp, tempFolder } from './appFolder.js';
import { clientFor } from './client.js';

const REMOVAL = { recursive: true, force: true, maxRetries: 10 };

export const remove = (folder) => rm(folder, REMOVAL);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Follows a child's output, and ends it with all that it started. */
export function follow(child) {
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const exited = once(child, 'exit');
  const printed = (pattern) =>
    vi.waitFor(() => pattern.exec(output) ?? Promise.reject(new Error(`No ${pattern} in:\n${output}`)), {
      timeout: 50_000,
      interval: 20,
    });
  return {
    child,
    exited,
    printed,
    output: () => output,
    client: async () => clientFor(Number((await printed(/is at http:\/\/localhost:(\d+)/))[1])),
    async kill() {
      try {
        process.kill(-child.pid, 'SIGKILL');
      } catch {
        child.kill('SIGKILL');
      }
      await exited;
    },
  };
}

/** Starts Electron, or a packaged app, with a profile of its own. */
export async function startProcess(args, { env, executable } = {}) {
  const electron = inject('electron');
  const profile = await tempFolder();
  const child = spawn(executable ?? electron.executable, [...args, ...electron.flags, `--user-data-dir=${profile}`], {
    env: { ...electron.env, HOME: profile, TMPDIR: profile, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const running = follow(child);
  return { ...running, stop: () => running.kill().then(() => remove(profile)) };
}

async function start({ files, env, waitFor = 'ready' }, onCleanUp) {
  const folder = await createApp(files);
  const running = await startProcess([folder], { env });
  onCleanUp(() => running.stop().then(() => remove(folder)));
  if (waitFor === 'nothing') return { ...running, folder };
  const client = await running.client();
  if (waitFor === 'ready') await client.ready();
  return { ...running, ...client, folder };
}

/** The lab app for one test. `waitFor` is `ready`, `server` or `nothing`. */
export const launch = (options = {}) => start(options, onTestFinished);

/** The object is filled in before the first test. Clean-ups run after the last, newest first. */
export function forWholeFile(startApp) {
  const app = {};
  const cleanUps = [];
  beforeAll(async () => void Object.assign(app, await startApp((callback) => cleanUps.unshift(callback))));
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });
  return app;
}

/** The lab app for a whole file. */
export const sharedApp = (options = {}) => forWholeFile((onCleanUp) => start(options, onCleanUp));

/**
 * For tests that disturb only their window. The function gives the file's lab app as if it had just started: with one
 * window, which is new, and with no earlier calls in `lab` or entries in `logs`.
 */
export function sharedAppWindows() {
  const app = sharedApp();
  return async function newWindow() {
    await app.inMain(`for (const window of require('electron').BaseWindow.getAllWindows()) window.destroy()`);
    await expect.poll(async () => (await app.get('/dev/windows')).data).toEqual([]);
    const { cursor } = (await app.get('/dev/logs?limit=0')).data;
    await app.inMain('void Object.assign(lab, { count: 0, notes: [], gates: [], window: await lab.openWindow() })');
    await app.ready();
    return { ...app, logs: (query = '') => app.logs(`since=${cursor}&${query}`) };
  };
}

/** Files for an app whose main is `body`, with the lab's helpers in scope. */
export function withMain(body) {
  return {
    'main.cjs': `
      const { app, ipcMain, BaseWindow, BrowserWindow, WebContentsView, webContents } = require('electron');
      const { startTestingServer } = require('electron-dev-harness/testing');
      const { channels } = require('./channels.cjs');
      const { openWindow, PRELOAD, PAGE } = require('./windows.cjs');
      require('./handlers.cjs');
      (async () => { ${body} })().catch((error) => console.error('main failed', error));`,
  };
}
