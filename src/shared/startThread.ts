import { Worker, type WorkerOptions } from 'node:worker_threads';

const OWN = Symbol.for('electron-dev-harness.thread');

export const isOwnThread = (worker: Worker): boolean => OWN in worker;

/** A thread that loads none of the app's own --require hooks, leaves its output streams alone, and keeps nothing alive. */
export function startThread(source: string, options: WorkerOptions): Worker {
  const worker = new Worker(source, { eval: true, env: {}, execArgv: [], stdout: true, stderr: true, ...options });
  worker.unref();
  return Object.assign(worker, { [OWN]: true });
}
