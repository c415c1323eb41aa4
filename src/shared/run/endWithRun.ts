// A `run` that is killed outright can tell nobody. Its app would go on with old code, and no way to reach it.
import { startThread } from '../startThread.js';
import source from './lifeline.worker.js?bundle';
import type { RunOrders } from './runProtocol.js';

/**
 * Calls `quit` if that `run` is killed, and kills this process if it is still there a moment later. In an app, the same
 * thread tells `run` where a blocked main is.
 */
export function endWithRun(orders: RunOrders, quit: () => void): void {
  startThread(source, { workerData: { ...orders, isApp: process.type !== undefined } })
    .on('message', quit)
    .on('error', () => {})
    .unref();
}
