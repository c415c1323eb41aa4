import type { Socket } from 'node:net';
import { endianness } from 'node:os';
import { perObject } from '../perObject.js';
import { SocketTable } from './socketTable.js';

export interface Connection {
  clientAddress: string;
  clientPort: number;
  serverAddress: string;
  serverPort: number;
}

/** The kernel writes its table in pieces, and can skip a row while other sockets come and go. */
const ATTEMPTS = 3;

/** Tells which Linux user made a loopback connection, once for each connection. */
export class SocketOwners {
  readonly of = perObject((socket: Socket) => this.lookUp(socket));
  private readonly ipv4 = new SocketTable('/proc/net/tcp');
  private readonly ipv6 = new SocketTable('/proc/net/tcp6');

  private async lookUp(socket: Socket): Promise<number | undefined> {
    const { remoteAddress, remotePort, localAddress, localPort } = socket;
    if (!remoteAddress || !remotePort || !localAddress || !localPort) return undefined;
    const connection = {
      clientAddress: remoteAddress,
      clientPort: remotePort,
      serverAddress: localAddress,
      serverPort: localPort,
    };

    for (let attempt = 0; attempt < ATTEMPTS && !socket.destroyed; attempt++) {
      // An IPv6 socket that connects to an IPv4 address is listed in the IPv6 table only.
      const inIpv4 = remoteAddress === '::1' ? undefined : await this.ipv4.find((rows) => ownerIn(rows, 4, connection));
      const uid = inIpv4 ?? (await this.ipv6.find((rows) => ownerIn(rows, 6, connection)));
      if (uid !== undefined) return uid;
    }
    return undefined;
  }
}

/** The uid in the client's row of a `/proc/net/tcp` table. */
export function ownerIn(table: string, family: 4 | 6, connection: Connection): number | undefined {
  const { clientAddress, clientPort, serverAddress, serverPort } = connection;
  const start = table.indexOf(
    `: ${endpoint(clientAddress, clientPort, family)} ${endpoint(serverAddress, serverPort, family)} `,
  );
  if (start < 0) return undefined;
  const [, , , , , , , uid, , inode] = table.slice(start, table.indexOf('\n', start)).split(/\s+/);
  // A socket that its process has closed shows as root's, with inode 0.
  return inode && inode !== '0' ? Number(uid) : undefined;
}

function endpoint(address: string, port: number, family: 4 | 6): string {
  const bytes = Buffer.alloc(family === 4 ? 4 : 16);
  if (address === '::1') bytes[15] = 1;
  else bytes.set([0xff, 0xff, ...address.split('.').map(Number)].slice(-bytes.length), Math.max(0, bytes.length - 6));
  if (endianness() === 'LE') bytes.swap32();
  return `${bytes.toString('hex')}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
}
