import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';

export interface ParseError extends NodeJS.ErrnoException {
  rawPacket?: Buffer;
  bytesParsed?: number;
}

const relays = new WeakMap<Duplex, Duplex>();

/**
 * curl sends `?search=größe` unencoded, and Node's parser refuses it. This percent-encodes the request line and hands
 * the connection to a fresh parser. Returns false for an error of any other kind.
 */
export function retryWithEncodedUrl(
  server: Server,
  { code, rawPacket, bytesParsed = 0 }: ParseError,
  socket: Socket,
): boolean {
  if (!rawPacket) return false;
  // The first parser reports each further packet as another error.
  const running = relays.get(socket);
  if (running) {
    running.push(rawPacket);
    return true;
  }

  const lineEnd = rawPacket.indexOf('\r\n');
  // A fault past the first line would mean that the packet holds an earlier request, which must not run twice.
  if (code !== 'HPE_INVALID_URL' || bytesParsed > lineEnd) return false;
  const line = rawPacket.toString('latin1', 0, lineEnd);
  const encoded = line.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  if (encoded === line) return false;

  const relay = new Duplex({
    read() {},
    write: (chunk: Buffer, _encoding, done) => void socket.write(chunk, done),
    final: () => void socket.end(),
  });
  const { remoteAddress, remotePort, localAddress, localPort } = socket;
  // The guard looks the connection's owner up by these.
  Object.assign(relay, { remoteAddress, remotePort, localAddress, localPort });
  relays.set(socket, relay);
  socket.once('close', () => relay.destroy());
  server.emit('connection', relay);
  relay.push(Buffer.concat([Buffer.from(`${encoded}\r\nConnection: close`), rawPacket.subarray(lineEnd)]));
  return true;
}
