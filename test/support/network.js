import { once } from 'node:events';
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { onTestFinished } from 'vitest';

export const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === '::1');

/** An HTTP server for one test, on a free port unless one is given. Its `port` says which. */
export async function localServer(respond, { host = '127.0.0.1', port = 0 } = {}) {
  const server = createServer(respond).listen(port, host);
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return Object.assign(server, { port: server.address().port });
}

/** As an expression for an Electron's main process: the TCP ports that it listens on, in any thread. */
export const LISTENING = `(() => {
  process.report.excludeNetwork = true;
  const report = process.report.getReport();
  return [report, ...report.workers].flatMap(({ libuv }) => libuv)
    .filter(({ type, localEndpoint, remoteEndpoint }) => type === 'tcp' && localEndpoint && !remoteEndpoint)
    .map(({ localEndpoint }) => localEndpoint);
})()`;

/** Gives the app an entry in `/dev/network`. */
export async function makeRequestIn(app) {
  const { port } = await localServer((_request, response) => response.end());
  await app.inMain(`(await fetch('http://127.0.0.1:${port}')).status`);
}
