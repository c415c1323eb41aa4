import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { inRoot } from '../scripts/lib/paths.js';

/** Opens the app in a home of its own, under `run` unless `harness` is false. `electron` has its executable, flags and env. */
export async function openApp(electron, { numbers = 0, harness = true } = {}) {
  const home = await mkdtemp(join(tmpdir(), 'soak-'));
  const run = harness ? [process.execPath, inRoot('dist/testing/cli.cjs'), 'run', '--port', '0', '--'] : [];
  const [command, ...args] = [
    ...run,
    electron.executable,
    inRoot('soak/app/main.cjs'),
    '--js-flags=--expose-gc',
    ...electron.flags,
  ];
  const child = spawn(command, args, {
    env: { ...electron.env, HOME: home, DEV_HARNESS_TOKEN: '', SOAK_NUMBERS: String(numbers) },
    stdio: 'pipe',
    detached: true,
  });
  const exited = once(child, 'exit');
  let errors = '';
  child.stderr.on('data', (chunk) => (errors = (errors + chunk).slice(-3000)));
  const lines = createInterface(child.stdout);
  const waiting = [];
  const nextReply = () =>
    Promise.race([
      new Promise((resolve) => waiting.push(resolve)),
      exited.then(([code, signal]) => Promise.reject(new Error(`The app ended (${signal ?? code}).`))),
    ]);
  const port = new Promise((resolve) =>
    lines.on('line', (line) => {
      if (line.startsWith('soak ')) waiting.shift()(JSON.parse(line.slice('soak '.length)));
      else if (line.includes(' is at http')) resolve(Number(/localhost:(\d+)/.exec(line)[1]));
    }),
  );
  await nextReply();

  return {
    port: harness ? await port : undefined,
    exited,
    lastWords: () =>
      `The app's exit: ${child.signalCode ?? child.exitCode ?? 'none'}. The end of its error output:\n${errors}`,
    order: (...words) => (child.stdin.write(`${JSON.stringify(words)}\n`), nextReply()),
    async close() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      await exited;
      await rm(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
