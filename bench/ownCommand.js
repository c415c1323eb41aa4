// Starts any app with its own command, with or without `run`. It needs `sh` and process groups, so not on Windows.
import { equal } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { electronEnv } from '../scripts/electron.js';
import { inRoot } from '../scripts/lib/paths.js';

const LOOK_EVERY_MS = 100;
/** A dev server may outlive its app. This is the time for the app's own exit. */
const EXIT_PATIENCE_MS = 1000;

/** Resolves with the times to its first loaded window, once all that the command has started is gone. */
export async function startOwnCommand(runtime, { before = [], command, cwd }) {
  const folder = await mkdtemp(join(tmpdir(), 'bench-'));
  const BENCH_REPORT = join(folder, 'report');
  await writeFile(BENCH_REPORT, '');
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require=${JSON.stringify(inRoot('bench/plainApp/stopwatch.cjs'))}`;
  const [program, ...args] = [...before, 'sh', '-c', command];
  const startedAt = Date.now();
  const child = spawn(program, args, {
    cwd,
    env: { ...electronEnv(runtime), DEV_HARNESS_PORT: '0', NODE_OPTIONS, BENCH_REPORT },
    detached: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  let isGone = false;
  const gone = once(child, 'close').then(() => (isGone = true));
  const end = () => isGone || process.kill(-child.pid, 'SIGTERM');
  // Ctrl-C does not reach another process group.
  const interrupt = () => (end(), process.exit(130));
  process.once('SIGINT', interrupt);
  try {
    for (;;) {
      const wasGone = await Promise.race([gone, delay(LOOK_EVERY_MS)]);
      const [line, rest] = (await readFile(BENCH_REPORT, 'utf8')).split('\n');
      if (rest === undefined && wasGone) throw new Error(`The command ended before a window had loaded.\n${output}`);
      if (rest === undefined) continue;
      const { sinceProcessStart, loadedAt, hasHarness } = JSON.parse(line);
      equal(hasHarness, before.length > 0, 'The harness must be in the app under run, and only then.');
      await Promise.race([gone, delay(EXIT_PATIENCE_MS)]);
      return { sinceProcessStart, sinceCommand: loadedAt - startedAt };
    }
  } finally {
    end();
    await gone;
    process.off('SIGINT', interrupt);
    await rm(folder, { recursive: true });
  }
}
