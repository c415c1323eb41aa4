import { build } from 'esbuild';
import { Agent, request } from 'node:http';
import { _electron } from 'playwright';
import { electronEnv } from '../scripts/electron.js';
import { inRoot } from '../scripts/lib/paths.js';

const PRELOAD = inRoot('bench/dist/preload.cjs');

/** Opens the benchmark's app, with two ways to call its last channel. */
export async function openApp(runtime, { channels, harness }) {
  await build({
    entryPoints: [inRoot('bench/app/preload.cjs')],
    outfile: PRELOAD,
    bundle: true,
    external: ['electron'],
  });
  const app = await _electron.launch({
    executablePath: runtime.executable,
    args: [inRoot('bench/app/main.cjs'), '--js-flags=--expose-gc', ...runtime.flags],
    env: {
      ...electronEnv(runtime),
      BENCH_CHANNELS: String(channels),
      BENCH_HARNESS: harness ? '1' : '',
      BENCH_PRELOAD: PRELOAD,
    },
  });
  const page = await app.firstWindow();
  await page.waitForFunction('window.api');
  const port = await app.evaluate(() => globalThis.harness?.port);
  const channel = `echo-${channels - 1}`;
  const agent = new Agent({ keepAlive: true });

  const post = (value, options) =>
    new Promise((resolve, reject) => {
      const sending = request(
        { host: '127.0.0.1', port, method: 'POST', path: `/ipc/invoke/${channel}`, ...options },
        (response) => {
          let body = '';
          response.on('data', (chunk) => (body += chunk)).on('end', () => resolve(JSON.parse(body).data));
        },
      );
      sending.on('error', reject).end(JSON.stringify(value));
    });

  return {
    app,
    page,
    port,
    byHarness: (value) => post(value, { agent }),
    byNewConnection: (value) => post(value, { agent: false }),
    byPlaywright: (value) => page.evaluate(([name, arg]) => window.api.invoke(name, arg), [channel, value]),
    async close() {
      agent.destroy();
      await app.close();
    },
  };
}
