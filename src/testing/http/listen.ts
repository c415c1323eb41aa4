import { once } from 'node:events';
import { request, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unescape } from 'node:querystring';
import { setTimeout as delay } from 'node:timers/promises';
import { APP_HEADER, APP_ID_HEADER } from './identity.js';

export const DEFAULT_PORT = 3010;

const RESTART_PATIENCE_MS = 3000;
const RETRY_EVERY_MS = 100;
const ASK_TIMEOUT_MS = 500;
const MAX_PORTS_TRIED = 100;
const PORT_TAKEN = new Set(['EADDRINUSE', 'EACCES']);
const NO_SUCH_ADDRESS = new Set(['EADDRNOTAVAIL', 'EAFNOSUPPORT']);

export interface Listening {
  port: number;
  servers: Server[];
  /** Who holds the default port, if the server had to move off it. */
  movedBy?: string;
}

interface PortWish {
  appId: string;
  /** The user's choice, which is never traded for another. 0 means any free port. */
  chosenPort?: number;
  defaultPort?: number;
}

type Attempt = Listening | { busyHost: string };

/** Listens on both loopback addresses. Throws an Error that says why not. */
export async function listen(
  createServer: () => Server,
  { appId, chosenPort, defaultPort = DEFAULT_PORT }: PortWish,
): Promise<Listening> {
  if (chosenPort === 0) return bindFirstFree(createServer, () => 0);
  const port = chosenPort ?? defaultPort;
  const result = await bindWhenFree(createServer, port, appId);
  if (typeof result !== 'string') return result;
  if (chosenPort) {
    throw new Error(`port ${port} is held by ${result}. Stop that, or choose another port with DEV_HARNESS_PORT.`);
  }
  return { ...(await bindFirstFree(createServer, (step) => port + step)), movedBy: result };
}

async function bindFirstFree(createServer: () => Server, portAt: (step: number) => number): Promise<Listening> {
  for (let step = 1; step <= MAX_PORTS_TRIED; step++) {
    const attempt = await bind(createServer, portAt(step));
    if ('servers' in attempt) return attempt;
  }
  throw new Error(`none of ${MAX_PORTS_TRIED} ports was free. Choose one with DEV_HARNESS_PORT.`);
}

/** Waits only for a holder that is, or may be, this app on its way out. Otherwise it returns the holder's name. */
async function bindWhenFree(createServer: () => Server, port: number, appId: string): Promise<Listening | string> {
  const giveUpAt = performance.now() + RESTART_PATIENCE_MS;
  for (;;) {
    const attempt = await bind(createServer, port);
    if ('servers' in attempt) return attempt;
    const { name, mayBeDying } = await askHolder(attempt.busyHost, port, appId);
    if (!mayBeDying || performance.now() > giveUpAt) return name;
    await delay(RETRY_EVERY_MS);
  }
}

/** A port counts as free only on both addresses, or `localhost` could mean two different apps. */
async function bind(createServer: () => Server, wanted: number): Promise<Attempt> {
  const servers: Server[] = [];
  let port = wanted;
  for (const host of ['127.0.0.1', '::1']) {
    const server = createServer();
    try {
      await once(server.listen({ host, port, exclusive: true }), 'listening');
      port = (server.address() as AddressInfo).port;
      servers.push(server);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (host === '::1' && NO_SUCH_ADDRESS.has(code)) continue;
      for (const bound of servers) bound.close().closeAllConnections();
      if (PORT_TAKEN.has(code)) return { busyHost: host };
      throw error;
    }
  }
  return { port, servers };
}

async function askHolder(host: string, port: number, appId: string): Promise<{ name: string; mayBeDying: boolean }> {
  // Even a refusal names its app, so no token is sent to whatever this is.
  const asking = request({ host, port, method: 'HEAD', agent: false, signal: AbortSignal.timeout(ASK_TIMEOUT_MS) });
  try {
    const [{ headers }] = (await once(asking.end(), 'response')) as [IncomingMessage];
    const name = headers[APP_HEADER.toLowerCase()];
    if (headers[APP_ID_HEADER.toLowerCase()] === appId) return { name: 'another copy of this app', mayBeDying: true };
    return { name: name ? `the app ${JSON.stringify(unescape(String(name)))}` : 'another program', mayBeDying: false };
  } catch (error) {
    // A process that is shutting down hangs up or says nothing. One that answers in another protocol is not ours.
    return { name: 'another program', mayBeDying: !(error as NodeJS.ErrnoException).code?.startsWith('HPE_') };
  } finally {
    asking.on('error', () => {}).destroy();
  }
}
