import { MessageChannel } from 'node:worker_threads';
import { threadLink } from '../../shared/gateway/links.js';
import type { FromApp, Link, ToApp } from '../../shared/gateway/protocol.js';
import { startThread } from '../../shared/startThread.js';
import source from './gateway.worker.js?bundle';

const FLUSH_PATIENCE_MS = 1000;

export interface GatewayThread {
  link: Link<FromApp, ToApp>;
  /** After `leaving`: blocks until the last answers are written, since the thread ends with the process. */
  waitForFlush(): void;
}

export function startGatewayThread(onError: (error: unknown) => void): GatewayThread {
  const { port1, port2 } = new MessageChannel();
  const hasFlushed = new Int32Array(new SharedArrayBuffer(4));
  startThread(source, { workerData: { port: port2, hasFlushed }, transferList: [port2] }).on('error', onError);
  return { link: threadLink(port1), waitForFlush: () => void Atomics.wait(hasFlushed, 0, 0, FLUSH_PATIENCE_MS) };
}
