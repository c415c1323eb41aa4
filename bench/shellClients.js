// The notes app, once for each tool that drives it, with curl and agent-browser as whole shell commands.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startXvfb } from '../scripts/lib/linuxHost.js';
import { inRoot } from '../scripts/lib/paths.js';
import { open, RUN } from './plainApp.js';

const AGENT_BROWSER = 'agent-browser@0.41.2';

/** At over 100 MB, it is fetched only for the benchmark. Its own program is run, not the Node script before that. */
function installAgentBrowser() {
  const folder = inRoot('node_modules/.cache', AGENT_BROWSER);
  const name = `agent-browser-${process.platform}-${process.arch}${process.platform === 'win32' ? '.exe' : ''}`;
  const program = join(folder, 'node_modules/agent-browser/bin', name);
  if (!existsSync(program))
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--loglevel=error', AGENT_BROWSER]);
  chmodSync(program, 0o755);
  return program;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const output = async (program, args, env) =>
  (await promisify(execFile)(program, args, { env, maxBuffer: Infinity })).stdout;

/** On a display of its own, where it can: Chromium stops drawing a window that another one covers. */
async function openNotes(runtime, rows, options) {
  const display = process.platform === 'linux' ? await startXvfb() : undefined;
  const env = { BENCH_ROWS: String(rows), ...display?.env };
  const app = await open(runtime, { main: 'bench/notesApp/main.cjs', env, ...options });
  return { ...app, close: () => app.close().then(display?.stop) };
}

export async function withCurl(runtime, rows) {
  const app = await openNotes(runtime, rows, { before: RUN });
  return {
    ...app,
    start: () => output('curl', ['-s', `file://${inRoot('.gitignore')}`]),
    run: (path, body, ...more) =>
      output('curl', ['-s', `localhost:${app.port}${path}`, ...(body ? ['-d', JSON.stringify(body)] : []), ...more]),
  };
}

/** The app has no harness. */
export async function withDebuggingPort(runtime, rows) {
  const port = await freePort();
  const flags = [...runtime.flags, `--remote-debugging-port=${port}`];
  return { ...(await openNotes({ ...runtime, flags }, rows, { isBare: true })), port };
}

export async function withAgentBrowser(runtime, rows) {
  const program = installAgentBrowser();
  const app = await withDebuggingPort(runtime, rows);
  // A home of its own, so that it meets no session of the person's.
  const home = await mkdtemp(join(tmpdir(), 'bench-'));
  const run = (...args) => output(program, args, { ...process.env, HOME: home, XDG_RUNTIME_DIR: home });
  await run('connect', String(app.port));
  return {
    ...app,
    start: () => run('--version'),
    run,
    async close() {
      await run('close');
      await app.close();
      await rm(home, { recursive: true, force: true });
    },
  };
}
