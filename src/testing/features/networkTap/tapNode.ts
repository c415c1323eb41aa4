// Node's diagnostics channels tell of `fetch` and of `node:http`, with no need to load either.
import { subscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { isOwnWork } from '../../../shared/ownWork.js';
import { peek } from '../../../shared/values/peek.js';
import type { NetworkLog, RawHeaders } from './networkLog.js';

export const ABORTED = 'aborted';

const DROPPED = 'The server closed the connection in the middle of its reply.';

export interface UndiciRequest {
  method: string;
  origin: string | URL;
  path: string;
  headers?: RawHeaders | string;
}

interface UndiciMessage {
  request: UndiciRequest;
  response: { statusCode: number; headers: unknown };
  error: unknown;
}

interface HttpMessage {
  request: ClientRequest;
  response: IncomingMessage;
  error: unknown;
}

/** A connection that was tried at several addresses fails with a code, and no message. */
export function causeOf(error: unknown): string {
  if (error instanceof Error && error.name === 'AbortError') return ABORTED;
  return String(
    (error instanceof DOMException ? error.message : peek(error, 'message')) || peek(error, 'code') || 'failed',
  );
}

/** On its way to a proxy, a request has the whole address as its path. */
const joined = (origin: string, path: string): string => (/^https?:/.test(path) ? path : origin + path);

export const undiciUrl = ({ origin, path }: UndiciRequest): string =>
  joined(typeof origin === 'string' ? origin : origin.origin, path);

export function urlOf(request: ClientRequest): string {
  const host = request.getHeader('host') ?? request.host;
  return joined(`${request.protocol}//${String(host)}`, request.method === 'CONNECT' ? '' : request.path);
}

/** Node throws a subscriber's error as an uncaught one, and a package may publish messages of another shape. */
function hear<Message>(channel: string, listener: (message: Message) => void): void {
  subscribe(channel, (message) => {
    try {
      listener(message as Message);
    } catch {
      // That request goes unrecorded, or stays pending.
    }
  });
}

export function tapUndici(log: NetworkLog): void {
  const { exchangeOf } = log;
  hear<UndiciMessage>('undici:request:create', ({ request }) => {
    if (isOwnWork()) return;
    const { method, headers } = request;
    const exchange = log.open('undici', request, method, undiciUrl(request));
    if (typeof headers !== 'string') exchange.requestHeaders = headers;
  });
  hear<UndiciMessage>('undici:request:headers', ({ request, response: { statusCode, headers } }) => {
    const exchange = exchangeOf.get(request);
    // They are slices of the socket's buffer, which they would keep in memory.
    const texts = Array.isArray(headers)
      ? headers.map((part: Buffer) => part.toString('latin1'))
      : { ...Object(headers) };
    if (exchange) log.respond(exchange, statusCode, texts);
  });
  hear<UndiciMessage>('undici:request:trailers', ({ request }) => log.end(exchangeOf.get(request)));
  hear<UndiciMessage>('undici:request:error', ({ request, error }) => log.end(exchangeOf.get(request), causeOf(error)));
}

export function tapHttp(log: NetworkLog): void {
  const { exchangeOf } = log;
  hear<HttpMessage>('http.client.request.created', ({ request }) => {
    if (!isOwnWork()) log.open('node', request, request.method, urlOf(request));
  });
  hear<HttpMessage>('http.client.response.finish', ({ request, response }) => {
    const exchange = exchangeOf.get(request);
    if (!exchange) return;
    exchange.requestHeaders = request.getHeaders();
    log.respond(exchange, response.statusCode as number, response.rawHeaders);
    const { socket } = response;
    const wasDropped = (): boolean => socket.readableEnded || peek(socket.errored, 'syscall') === 'read';
    response.on('close', () => log.end(exchange, response.complete ? undefined : wasDropped() ? DROPPED : ABORTED));
    log.emit('responded', exchange, 'node', response);
  });
  hear<HttpMessage>('http.client.request.error', ({ request, error }) => {
    const exchange = exchangeOf.get(request);
    if (exchange) exchange.requestHeaders = request.getHeaders();
    log.end(exchange, causeOf(error));
  });
}
