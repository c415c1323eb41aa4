import { EventEmitter } from 'node:events';
import type { Readable } from 'node:stream';
import { now } from '../../../shared/clock.js';
import { MIB } from '../../../shared/limits.js';
import { RingBuffer } from '../../../shared/ringBuffer.js';
import { clip } from '../../../shared/values/json.js';
import { MAX_URL_LENGTH } from '../../core/preload/preloadProtocol.js';
import type { RequestScope } from '../../core/requests/requestScope.js';

const MAX_EXCHANGES = 1000;
const MAX_TOTAL_BYTES = 32 * MIB;
/** Taken for the headers of each, since to count them would cost more than to keep them. */
const HEADERS_LENGTH = 1000;

/** By name, or as a list in which names and values take turns. */
export type RawHeaders = Record<string, unknown> | unknown[];

/** The start of a body, as it came. */
export interface KeptBody {
  chunks: Uint8Array[];
  /** Of the whole, so far. */
  size: number;
  /** True if `content-encoding` has been undone already. */
  isDecoded?: boolean;
}

/** One request and its answer. Nothing in it is masked yet. */
export interface Exchange {
  readonly seq: number;
  /** Undefined for the main process. */
  readonly window: number | undefined;
  /** Undefined if the page's timeline is all that has told of it. */
  readonly method: string | undefined;
  readonly url: string;
  startedAt: number;
  scope: RequestScope | undefined;
  status: number | undefined;
  /** Until the headers, and then until the end. */
  ms: number | undefined;
  error: string | undefined;
  requestHeaders: RawHeaders | undefined;
  responseHeaders: RawHeaders | undefined;
  /** Of what a page has loaded, unless it is data. */
  type?: string;
  requestBody?: KeptBody;
  responseBody?: KeptBody;
  fault?: object;
}

/** Who makes a request in the main process: `fetch`, `node:http` or Electron's `net`. */
export type Client = 'undici' | 'node' | 'electron';

export const shortUrl = (url: string): string =>
  // Cloned, because a slice of a string keeps the whole of it in memory.
  url.length > MAX_URL_LENGTH ? structuredClone(clip(url, MAX_URL_LENGTH)) : url;

/** The newest requests of the app, bounded in number and in size. */
export class NetworkLog extends EventEmitter<{
  added: [Exchange];
  /** Main has made a request object, and has sent nothing yet. */
  opened: [Exchange, Client, request: object];
  /** Before the app gets the stream. */
  responded: [Exchange, Client, response: Readable];
  faulted: [Exchange];
}> {
  readonly buffer = new RingBuffer<Exchange>(MAX_EXCHANGES, MAX_TOTAL_BYTES);
  readonly exchangeOf = new WeakMap<object, Exchange>();
  /** Those that were listed before their client had a request object for them. */
  readonly expected = new Set<Exchange>();

  constructor(private readonly currentScope: () => RequestScope | undefined) {
    super();
  }

  add(method: string | undefined, url: string, window?: number, scope?: RequestScope): Exchange {
    const exchange: Exchange = {
      seq: this.buffer.cursor + 1,
      window,
      method,
      url: shortUrl(url),
      startedAt: now(),
      scope: window === undefined ? (scope ?? this.currentScope()) : scope,
      status: undefined,
      ms: undefined,
      error: undefined,
      requestHeaders: undefined,
      responseHeaders: undefined,
    };
    this.buffer.add(exchange, exchange.url.length + HEADERS_LENGTH);
    this.emit('added', exchange);
    return exchange;
  }

  open(client: Client, request: object, method: string, url: string): Exchange {
    const exchange = this.takeExpected(method, url) ?? this.add(method, url);
    this.exchangeOf.set(request, exchange);
    this.emit('opened', exchange, client, request);
    return exchange;
  }

  respond(exchange: Exchange, status: number, headers: RawHeaders): void {
    exchange.status = status;
    exchange.responseHeaders = headers;
    this.end(exchange);
  }

  noteFault(exchange: Exchange | undefined, fault: object): void {
    if (exchange) this.emit('faulted', Object.assign(exchange, { fault }));
  }

  /** The first error counts. */
  end(exchange: Exchange | undefined, error?: string): void {
    if (!exchange || exchange.error) return;
    exchange.ms = now() - exchange.startedAt;
    exchange.error = error;
  }

  takeExpected(method: string, url: string, window?: number): Exchange | undefined {
    for (const each of this.expected) {
      const isMeant = each.window === window && each.method === method && each.url === shortUrl(url);
      // One that has not come by now never will.
      if (isMeant || each.seq < this.buffer.cursor - MAX_EXCHANGES) this.expected.delete(each);
      if (isMeant) return each;
    }
    return undefined;
  }
}
