// A `run` that is killed outright can tell nobody. Its app would stay on the port, and go on serving old code.
import { Worker } from 'node:worker_threads';
import { END_ORDER, type RunOrders } from './runProtocol.js';

/** For the app's own clean-up. */
const GRACE_MS = 3000;

/**
 * In a thread of its own, since the main one may be blocked, or come to be by a question about unsaved work. A `run` that
 * ends in good order removes its files before it hangs up.
 */
const WATCH = `
  const { existsSync, writeSync } = require('node:fs');
  const { parentPort, workerData: { socket, startedFile, endOrder, graceMs } } = require('node:worker_threads');
  let heard = '';
  require('node:net').connect(socket).on('error', () => {}).on('data', (text) => (heard += text)).on('close', () => {
    if (heard !== endOrder && !existsSync(startedFile)) return;
    parentPort.postMessage(null);
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), graceMs);
    try {
      writeSync(2, '[dev-harness] run was ended, so what it started ends too.\\n');
    } catch {}
  });`;

/** Calls `quit` if that `run` is killed, and kills this process if it is still there a moment later. */
export function endWithRun({ socket, startedFile }: RunOrders, quit: () => void): void {
  const workerData = { socket, startedFile, endOrder: END_ORDER, graceMs: GRACE_MS };
  // It loads none of the app's own --require hooks, and leaves the app's output streams alone.
  new Worker(WATCH, { eval: true, workerData, env: {}, execArgv: [], stdout: true, stderr: true })
    .on('message', quit)
    .on('error', () => {})
    .unref();
}
