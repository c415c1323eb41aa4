import { build } from 'esbuild';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';
import { _electron } from 'playwright';
import { electronEnv } from '../scripts/electron.js';
import { inRoot } from '../scripts/lib/paths.js';

export const CLI = inRoot('dist/testing/cli.cjs');
const PRELOAD = inRoot('bench/dist/preload.cjs');

/** What the benchmark's app needs in its environment. */
async function benchEnv({ channels, harness }) {
  await build({
    entryPoints: [inRoot('bench/app/preload.cjs')],
    outfile: PRELOAD,
    bundle: true,
    external: ['electron'],
  });
  return { BENCH_CHANNELS: String(channels), BENCH_HARNESS: harness ? '1' : '', BENCH_PRELOAD: PRELOAD };
}

/** `post` sends JSON on open connections, and resolves with the reply's `data`. */
export function poster(port) {
  const agent = new Agent({ keepAlive: true });

  const post = (options, value) =>
    new Promise((resolve, reject) => {
      const sending = request({ host: '127.0.0.1', method: 'POST', port, agent, ...options }, (response) => {
        const chunks = [];
        response.on('data', (chunk) => chunks.push(chunk));
        response.on('end', () => resolve(JSON.parse(Buffer.concat(chunks).toString()).data));
      });
      sending.on('error', reject).end(JSON.stringify(value));
    });
  return { post, agent };
}

/** Starts the benchmark's app under `run`. */
export async function runApp(runtime, { channels, env }) {
  const app = [runtime.executable, inRoot('bench/app/main.cjs'), ...runtime.flags];
  const run = spawn(process.execPath, [CLI, 'run', '--port', '0', '--', ...app], {
    env: { ...electronEnv(runtime), ...(await benchEnv({ channels })), ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [address] = await once(createInterface(run.stdout), 'line');
  const port = Number(/\d+$/.exec(address)[0]);
  const { post, agent } = poster(port);
  await post({ path: '/health?wait=30000', method: 'GET' });
  return {
    port,
    post,
    async close() {
      agent.destroy();
      run.kill();
      await once(run, 'exit');
    },
  };
}

/** Opens the benchmark's app, with each way to call its last channel. */
export async function openApp(runtime, { channels, harness, env }) {
  const app = await _electron.launch({
    executablePath: runtime.executable,
    args: [inRoot('bench/app/main.cjs'), '--js-flags=--expose-gc', ...runtime.flags],
    env: { ...electronEnv(runtime), ...(await benchEnv({ channels, harness })), ...env },
  });
  const page = await app.firstWindow();
  await page.waitForFunction('window.api');
  const [port, peersPort] = await app.evaluate(async () => [globalThis.harness?.port, await globalThis.peers]);
  const channel = `echo-${channels - 1}`;
  const { post, agent } = poster(port);
  const path = `/ipc/invoke/${channel}`;

  return {
    app,
    page,
    port,
    channel,
    byHarness: (value) => post({ path }, value),
    byNewConnection: (value) => post({ path, agent: false }, value),
    byPlaywright: (value) => page.evaluate(([name, arg]) => window.api.invoke(name, arg), [channel, value]),
    byProxy: (value) => post({ port: peersPort, path: `/proxy/${channel}` }, value),
    byBareProxy: (value) => post({ port: peersPort, path: `/bare/${channel}` }, value),
    byEcho: (value) => post({ port: peersPort, path: '/echo' }, value),
    async byBatch(values, parallel) {
      const calls = values.map((value) => ({ channel, args: [value] }));
      return (await post({ path: '/ipc/batch' }, { calls, parallel })).map(({ data }) => data);
    },
    async close() {
      agent.destroy();
      await app.close();
    },
  };
}
