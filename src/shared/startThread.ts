import { Worker, type WorkerOptions } from 'node:worker_threads';

const OWN = Symbol.for('electron-dev-harness.thread');

export const isOwnThread = (worker: Worker): boolean => OWN in worker;

const START_PATIENCE_MS = 1000;
/** After two turns, in which its sockets connect. */
const SAY_UP = `;setImmediate(() => setImmediate(({ isUp }) => {
  Atomics.store(isUp, 0, 1);
  Atomics.notify(isUp, 0);
}, require('node:worker_threads').workerData));`;

/** On the global object, since `run`'s hook has a copy of this file. */
const starts = (): Int32Array[] => ((globalThis as { [OWN]?: Int32Array[] })[OWN] ??= []);

/** Blocks until each thread has started, and so is at rest. */
export function waitForThreads(): void {
  for (const isUp of starts().splice(0)) Atomics.wait(isUp, 0, 0, START_PATIENCE_MS);
}

/** A thread that loads none of the app's own --require hooks, leaves its output streams alone, and keeps nothing alive. */
export function startThread(source: string, options: WorkerOptions): Worker {
  const isUp = new Int32Array(new SharedArrayBuffer(4));
  starts().push(isUp);
  const workerData = { ...(options.workerData as object), isUp };
  const worker = new Worker(source + SAY_UP, {
    eval: true,
    env: {},
    execArgv: [],
    stdout: true,
    stderr: true,
    ...options,
    workerData,
  });
  worker.unref();
  return Object.assign(worker, { [OWN]: true });
}
