import { net } from 'electron';
import { Readable, type Writable } from 'node:stream';
import { DormantHook, wrapMethod } from '../../core/dormantHook.js';
import type { Client, Exchange, NetworkLog } from '../networkTap/networkLog.js';
import { chromiumError } from './failures.js';
import { OFFLINE, type CannedReply, type NetworkFault, type NetworkFaults } from './networkFaults.js';

let onlineHook: DormantHook | undefined;

/** For `net.request`, and so for `net.fetch` and `session.fetch`. */
export function interceptElectronNet(faults: NetworkFaults, log: NetworkLog): () => void {
  const meet = (exchange: Exchange, client: Client, request: object): void => {
    const fault = client === 'electron' && faults.take({ method: exchange.method as string, url: exchange.url });
    if (!fault) return;
    log.noteFault(exchange, fault);
    holdBack(faults, request as Writable, fault, exchange.method as string);
  };
  log.on('opened', meet);
  if (!onlineHook) (onlineHook = new DormantHook()).cover(net, 'isOnline');
  onlineHook.wake((_, isOnline, self, args) => !faults.active.has(OFFLINE) && isOnline.apply(self, args));
  return () => {
    log.off('opened', meet);
    onlineHook?.sleep();
  };
}

/** A request is a writable stream, which goes to the network from its `_write` or its `_final`. */
function holdBack(faults: NetworkFaults, request: Writable, fault: NetworkFault, method: string): void {
  let isAborted = false;
  let response: Readable | undefined;
  const { promise: released, resolve } = Promise.withResolvers<void>();
  const release = faults.hold(fault, resolve);
  const afterDelay = (work: () => unknown): void => void released.then(() => setImmediate(() => isAborted || work()));
  wrapMethod(request, 'abort', (_, abort, self, args) => {
    isAborted = true;
    release();
    response?.destroy();
    return abort.apply(self, args);
  });

  const answer = (): void => {
    if (fault.failure) request.emit('error', chromiumError(fault.failure));
    else request.emit('response', (response = responseFor(fault.replyTo(method) as CannedReply)));
  };
  for (const step of ['_write', '_final']) {
    wrapMethod(request, step, (_, send, self, args) => {
      if (!fault.replaces) return afterDelay(() => send.apply(self, args));
      if (step === '_final') afterDelay(answer);
      (args.at(-1) as () => void)();
    });
  }
}

function responseFor({ status, statusText, headers, body }: CannedReply): Readable {
  const response = new Readable({
    read() {
      if (body?.length) this.push(body);
      this.push(null);
    },
  });
  return Object.assign(response, {
    statusCode: status,
    statusMessage: statusText,
    headers,
    rawHeaders: Object.entries(headers).flat(),
    httpVersion: '1.1',
    httpVersionMajor: 1,
    httpVersionMinor: 1,
  });
}
