import { once } from 'node:events';
import type { Server } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { now } from '../clock.js';
import type { Neighbours } from './neighbours.js';
import type { PortOrder } from './protocol.js';

const DEFAULT_PORT = 3010;
const LOOPBACK = ['127.0.0.1', '::1'];

const RESTART_PATIENCE_MS = 3000;
const RETRY_EVERY_MS = 100;
const CONNECT_PATIENCE_MS = 500;
const MAX_PORTS_TRIED = 100;
const PORT_TAKEN = new Set(['EADDRINUSE', 'EACCES']);
const NO_SUCH_ADDRESS = new Set(['EADDRNOTAVAIL', 'EAFNOSUPPORT']);

export interface Listening {
  port: number;
  servers: Server[];
  /** Why the server is not where its callers would look for it, if it is not. */
  moved?: string;
}

/** A `chosenPort` is never traded for another. 0 means any free port. */
export interface PortWish extends PortOrder {
  neighbours: Neighbours;
  defaultPort?: number;
  platform?: NodeJS.Platform;
}

type Attempt = Listening | { busyHost: string };

/** Listens on both loopback addresses. Throws an Error that says why not. */
export async function listen(
  createServer: () => Server,
  { neighbours, chosenPort, lastPort, defaultPort = DEFAULT_PORT, platform = process.platform }: PortWish,
): Promise<Listening> {
  const attempt = async (port: number): Promise<Attempt> => {
    const busyHost = port !== 0 && bindsBesideWildcard(platform) ? await answeringHost(port) : undefined;
    return busyHost ? { busyHost } : bind(createServer, port);
  };
  const usualPort = chosenPort || (lastPort ?? chosenPort ?? defaultPort);
  if (usualPort === 0) return firstFree(() => attempt(0));

  const result = await whenFree(usualPort, attempt, neighbours);
  if (typeof result !== 'string') return result;
  const held = `port ${usualPort} is held by ${result}`;
  if (chosenPort) throw new Error(`${held}. Stop that, or choose another port with --port or DEV_HARNESS_PORT.`);
  return { ...(await firstFree((step) => attempt(chosenPort ?? usualPort + step))), moved: held };
}

async function firstFree(attemptAt: (step: number) => Promise<Attempt>): Promise<Listening> {
  for (let step = 1; step <= MAX_PORTS_TRIED; step++) {
    const attempt = await attemptAt(step);
    if ('servers' in attempt) return attempt;
  }
  throw new Error(`none of ${MAX_PORTS_TRIED} ports was free. Choose one with --port or DEV_HARNESS_PORT.`);
}

/** Waits only for a holder that is, or may be, this app on its way out. Otherwise it returns the holder's name. */
async function whenFree(
  port: number,
  attempt: (port: number) => Promise<Attempt>,
  neighbours: Neighbours,
): Promise<Listening | string> {
  const giveUpAt = now() + RESTART_PATIENCE_MS;
  for (;;) {
    const result = await attempt(port);
    if ('servers' in result) return result;
    const { name, mayBeDying } = await neighbours.holderOf(port, result.busyHost);
    if (!mayBeDying || now() > giveUpAt) return name;
    await delay(RETRY_EVERY_MS);
  }
}

/** Only Linux refuses a loopback address while a server has that port on 0.0.0.0 or `::`. Others hand over its traffic. */
const bindsBesideWildcard = (platform: NodeJS.Platform): boolean => platform !== 'linux';

/** By a connection, since to try the wildcard address itself would bring up the firewall's question. */
async function answeringHost(port: number): Promise<string | undefined> {
  const answers = LOOPBACK.map(async (host) => {
    const socket = connect({ host, port, signal: AbortSignal.timeout(CONNECT_PATIENCE_MS) }).on('error', () => {});
    await once(socket, 'connect').finally(() => socket.destroy());
    return host;
  });
  return Promise.any(answers).catch(() => undefined);
}

/** A port counts as free only on both addresses, or `localhost` could mean two different apps. */
async function bind(createServer: () => Server, wanted: number): Promise<Attempt> {
  const servers: Server[] = [];
  let port = wanted;
  for (const host of LOOPBACK) {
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
