// Opens the app that knows nothing of the harness, with or without it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { electronEnv } from '../scripts/electron.js';
import { inRoot } from '../scripts/lib/paths.js';

export const RUN = [process.execPath, inRoot('dist/testing/cli.cjs'), 'run', '--'];

export async function open(runtime, { before = [], env, isBare, main = 'bench/plainApp/main.cjs' }) {
  const [command, ...args] = [...before, runtime.executable, inRoot(main), ...runtime.flags];
  const startedAt = performance.timeOrigin + performance.now();
  const child = spawn(command, args, {
    env: { ...electronEnv(runtime), DEV_HARNESS_PORT: '0', ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let port;
  const readUntil = async (isWanted) => {
    for (;;) {
      const { value, done } = await lines.next();
      if (done) throw new Error('The app ended early.');
      port ??= / is at http:\/\/localhost:(\d+)/.exec(value)?.[1];
      if (isWanted(value)) return value;
    }
  };
  const nextReport = async () =>
    JSON.parse((await readUntil((line) => line.startsWith('bench '))).slice('bench '.length));
  const evaluate = (script) => (child.stdin.write(`${script}\n`), nextReport());
  const { sinceProcessStart, loadedAt } = await nextReport();
  // A contender that fails to attach must not pass for a fast one.
  if ((before === RUN || env) && !isBare && !port) await readUntil(() => port);
  return {
    port,
    sinceProcessStart,
    sinceCommand: loadedAt - startedAt,
    evaluate,
    async close() {
      child.stdin.end();
      await once(child, 'exit');
    },
  };
}
