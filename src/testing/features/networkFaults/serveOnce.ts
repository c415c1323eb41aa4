import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { uniqueId } from '../../../shared/lazyCrypto.js';
import type { CannedReply } from './networkFaults.js';

const PATIENCE_MS = 5000;

/**
 * Has a reply come from a real server, on loopback and for one request. `Fetch.fulfillRequest` would do, but in an app
 * with a `webRequest` listener Electron drops the status and the headers of a reply that no server has sent.
 */
export async function serveOnce(reply: CannedReply, sendTo: (url: string) => Promise<unknown>): Promise<void> {
  const path = `/${uniqueId()}`;
  const { promise: served, resolve } = Promise.withResolvers<void>();
  const server = process.getBuiltinModule('node:http').createServer((request, response) => {
    if (request.url !== path) return void request.socket.destroy();
    response.on('close', resolve).writeHead(reply.status, reply.statusText, { ...reply.headers, connection: 'close' });
    request.on('end', () => response.end(reply.body)).resume();
  });
  const timer = setTimeout(resolve, PATIENCE_MS);
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await sendTo(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`);
    await served;
  } finally {
    clearTimeout(timer);
    server.close();
  }
}
