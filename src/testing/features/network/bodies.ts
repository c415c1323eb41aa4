// Copies the start of each body in the main process as it goes by. The streams stay the app's: nothing here reads them.
import { subscribe } from 'node:diagnostics_channel';
import { wrapMethod } from '../../core/dormantHook.js';
import type { Exchange, KeptBody, NetworkLog, RawHeaders } from '../networkTap/networkLog.js';

export const MAX_KEPT_BYTES = 64 * 1024;

export type Side = 'requestBody' | 'responseBody';

export const newBody = (isDecoded?: boolean): KeptBody => ({ chunks: [], size: 0, isDecoded });

/** Anything but text and bytes is passed over, as are the arguments that stand in a chunk's place. */
export function keepChunk(log: NetworkLog, exchange: Exchange, side: Side, chunk: unknown, encoding?: unknown): void {
  const isText = typeof chunk === 'string';
  if (!isText && !(chunk instanceof Uint8Array)) return;
  const body = (exchange[side] ??= newBody());
  const room = MAX_KEPT_BYTES - body.size;
  const how = typeof encoding === 'string' && Buffer.isEncoding(encoding) ? encoding : 'utf8';
  body.size += isText ? Buffer.byteLength(chunk, how) : chunk.byteLength;
  if (room <= 0) return;
  const bytes = isText ? Buffer.from(chunk.slice(0, 2 * room), how) : chunk;
  const copy = new Uint8Array(bytes.subarray(0, room));
  // Each chunk takes far more memory than its bytes, and a stream of events has many small ones.
  body.chunks = body.chunks.length < 16 ? [...body.chunks, copy] : [Buffer.concat([...body.chunks, copy])];
  log.buffer.grow(exchange.seq, copy.length / 2);
}

/** For a reply that no server has sent. */
export function keepReply(
  log: NetworkLog,
  exchange: Exchange,
  { status, headers, body }: { status: number; headers: RawHeaders; body?: Buffer },
): void {
  log.respond(exchange, status, headers);
  exchange.responseBody = newBody();
  keepChunk(log, exchange, 'responseBody', body);
}

export function keepBodies(log: NetworkLog): void {
  const copyFrom = (holder: object, method: string, exchange: Exchange, side: Side): void =>
    wrapMethod(holder, method, (_, original, self, args) => {
      keepChunk(log, exchange, side, args[0], args[1]);
      return original.apply(self, args);
    });

  log.on('opened', (exchange, client, request) => {
    exchange.requestBody = newBody();
    const methods = client !== 'undici' ? ['write', 'end'] : hasOwnWay(request) ? ['onBodySent'] : [];
    for (const method of methods) copyFrom(request, method, exchange, 'requestBody');
    if (client !== 'undici') return;
    exchange.responseBody = newBody();
    copyFrom(request, 'onData', exchange, 'responseBody');
  });
  log.on('responded', (exchange, client, response) => {
    exchange.responseBody = newBody(client === 'electron');
    copyFrom(response, 'push', exchange, 'responseBody');
  });
  for (const [name, side] of [
    ['bodyChunkSent', 'requestBody'],
    ['bodyChunkReceived', 'responseBody'],
  ] as const) {
    subscribe(`undici:request:${name}`, (message) => {
      const { request, chunk } = message as { request: object; chunk: unknown };
      const exchange = log.exchangeOf.get(request);
      if (exchange?.[side] && !hasOwnWay(request)) keepChunk(log, exchange, side, chunk);
    });
  }
}

/** Older versions of undici have no channels for bodies, and newer ones may lack this method. */
const hasOwnWay = (request: object): boolean => 'onData' in request;
