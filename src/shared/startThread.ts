import { Worker, type WorkerOptions } from 'node:worker_threads';
/** A thread that loads none of the app's own --require hooks, leaves its output streams alone, and keeps nothing alive. */
export function startThread(source: string, options: WorkerOptions): Worker {
  const worker = new Worker(source, { eval: true, env: {}, execArgv: [], stdout: true, stderr: true, ...options });
  worker.unref();
  return worker;
}
