// Faults for `node:http` and `node:https` work on the socket, so timeouts, aborts and events stay Node's own.
import type { ClientRequest } from 'node:http';
import { Socket } from 'node:net';
import { DormantHook } from '../../core/dormantHook.js';
import type { NetworkLog } from '../networkTap/networkLog.js';
import { urlOf } from '../networkTap/tapNode.js';
import { nodeError } from './failures.js';
import type { CannedReply, NetworkFault, NetworkFaults } from './networkFaults.js';

let hook: DormantHook | undefined;

/** Every request is handed its socket by `onSocket`, whichever agent it has, or none. */
export function interceptHttp(faults: NetworkFaults, log: NetworkLog): () => void {
  if (!hook)
    (hook = new DormantHook()).cover(process.getBuiltinModule('node:http').ClientRequest.prototype, 'onSocket');
  hook.wake((_, onSocket, self, args) => {
    const request = self as ClientRequest;
    const url = urlOf(request);
    const isWanted = !request.destroyed && request.method !== 'CONNECT';
    const fault = isWanted ? faults.take({ method: request.method, url }) : undefined;
    if (!fault) return onSocket.apply(request, args);
    // This may be within its constructor, which announces it last.
    process.nextTick(() => log.noteFault(log.exchangeOf.get(request), fault));
    const real = args[0] as Socket | undefined;
    if (fault.replaces) return onSocket.call(request, standIn(faults, request, real, fault, url));
    const release = faults.hold(fault, () => real?.resume());
    request.once('socket', (socket) => fault.holding.has(release) && socket.pause()).once('close', release);
    return onSocket.apply(request, args);
  });
  return () => hook?.sleep();
}

/** Connected to nothing. It takes what is written, and gives what is pushed. */
class LooseSocket extends Socket {
  override _read(): void {}

  override _write(_chunk: unknown, _encoding: unknown, done: () => void): void {
    done();
  }

  override _writev(_chunks: unknown, done: () => void): void {
    done();
  }
}

function standIn(
  faults: NetworkFaults,
  request: ClientRequest,
  real: Socket | undefined,
  fault: NetworkFault,
  url: string,
): Socket {
  const socket = new LooseSocket();
  if (request.protocol === 'https:') Object.assign(socket, { encrypted: true, authorized: true });
  socket.setTimeout((request as { timeout?: number }).timeout ?? real?.timeout ?? 0);
  request.reusedSocket = false;
  real?.on('error', () => {}).destroy();

  const reply = (): void =>
    void (socket.destroyed || socket.push(onTheWire(fault.replyTo(request.method) as CannedReply)));
  const answer = (): void => {
    if (fault.failure) socket.destroy(nodeError(fault.failure, url));
    else if (request.writableEnded || request.hasHeader('expect')) reply();
    else request.once('finish', reply);
  };
  // Node listens to the socket from the next tick.
  const release = faults.hold(fault, () => void setImmediate(answer));
  return socket.once('close', release);
}

function onTheWire({ status, statusText, headers, body }: CannedReply): Buffer {
  const lines = Object.entries({ ...headers, connection: 'close' }).map(([name, value]) => `${name}: ${value}\r\n`);
  const head = Buffer.from(`HTTP/1.1 ${status} ${statusText}\r\n${lines.join('')}\r\n`, 'latin1');
  return body ? Buffer.concat([head, body]) : head;
}
