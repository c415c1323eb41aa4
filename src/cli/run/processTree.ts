import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { isAlive } from '../../shared/apps/appRecords.js';
import { Deadline } from '../../shared/deadline.js';
import { MIB } from '../../shared/limits.js';
import { orUndefined } from '../../shared/orUndefined.js';
import { hasSignals } from './signals.js';

/** For a process's own clean-up. */
const GRACE_MS = 3000;
/** Only a parent hears of a process's end. */
const LOOK_EVERY_MS = 20;

export const kill = (pid: number, signal: NodeJS.Signals): void => void orUndefined(() => process.kill(pid, signal));

async function ps(...args: string[]): Promise<string[][]> {
  const { stdout } = await promisify(execFile)('ps', args, { maxBuffer: 64 * MIB });
  return stdout.split('\n').map((row) => row.trim().split(/\s+/));
}

/** The parent of each process that runs. One that has ended and has not been waited for is left out. */
async function parents(): Promise<Map<number, number>> {
  const rows = await ps('-A', '-o', 'pid=,ppid=,stat=');
  return new Map(
    rows.filter(([, , state]) => state && state[0] !== 'Z').map(([pid, parent]) => [Number(pid), Number(parent)]),
  );
}

/** These processes and all that they have started. Without `ps`, as on Windows, only themselves. */
export async function treesOf(roots: number[]): Promise<number[]> {
  const tree = new Set(roots);
  const all = await parents().catch(() => []);
  for (const member of tree) for (const [pid, parent] of all) if (parent === member) tree.add(pid);
  return [...tree];
}

/** Asks them to end, and then makes them. */
export async function endProcesses(pids: number[]): Promise<void> {
  if (pids.length === 0) return;
  if (!hasSignals(process.platform)) {
    const args = ['/T', '/F', ...pids.flatMap((pid) => ['/PID', String(pid)])];
    return new Promise((resolve) => execFile('taskkill', args, () => resolve()));
  }

  for (const pid of pids) kill(pid, 'SIGTERM');
  const stubborn = await waitForEnd(pids);
  for (const pid of stubborn) kill(pid, 'SIGKILL');
  await waitForEnd(stubborn);
}

/** Returns those that are still there after the time for a clean-up. */
export async function waitForEnd(pids: number[]): Promise<number[]> {
  let left = pids.filter(isAlive);
  for (const grace = new Deadline(GRACE_MS); left.length > 0 && !grace.passed;) {
    await delay(LOOK_EVERY_MS);
    const running = await parents().catch(() => undefined);
    left = left.filter((pid) => running?.has(pid) ?? isAlive(pid));
  }
  return left;
}

/**
 * What a command has left in the background, as in `vite & electron .`, has no parent to be found by. It is still in
 * the process group of `run`, and has `mark` in its environment.
 */
export async function leftBehind(mark: string): Promise<number[]> {
  const rows = await ps('axeww', '-o', 'pid=,pgid=,args=').catch(() => []);
  const [, ownGroup] = rows.find(([pid]) => Number(pid) === process.pid) ?? [];
  return rows
    .filter(([, group, ...words]) => group === ownGroup && words.some((word) => word.includes(mark)))
    .map(([pid]) => Number(pid));
}
