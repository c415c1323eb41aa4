// `net.fetch` and `session.fetch` are built on `net.request`, so one hook sees all three.
import { net } from 'electron';
import type { Readable } from 'node:stream';
import { isOwnWork } from '../../../shared/ownWork.js';
import { defineHook, markDegraded, tryHook } from '../../core/degradation.js';
import { watchCalls, wrapEmit } from '../../core/listeners.js';
import type { NetworkLog, RawHeaders } from './networkLog.js';
import { ABORTED, causeOf } from './tapNode.js';

export const ELECTRON_NET = defineHook(
  'electron-net',
  "Requests made with Electron's net cannot be seen or given faults.",
  "Read the server's own log.",
);

/** No public member of a request tells its address, or lists its headers. */
export interface ElectronRequest {
  _urlLoaderOptions?: { method: string; url: string; headers: Record<string, { value: unknown }> };
}

const OUTCOMES: unknown[] = ['redirect', 'response', 'error', 'abort'];

type ElectronResponse = Readable & { statusCode: number; rawHeaders: string[] };

export function tapElectronNet(log: NetworkLog): void {
  const after = (_net: unknown, _args: unknown, request: unknown): void => {
    const options = (request as ElectronRequest)._urlLoaderOptions;
    if (typeof options?.url !== 'string') return markDegraded(ELECTRON_NET, 'a request has no _urlLoaderOptions');
    // An app's protocol handler fetches each of its pages' files.
    if (!isOwnWork() && /^https?:/i.test(options.url)) follow(log, request as object, options);
  };
  tryHook(ELECTRON_NET, () => watchCalls(net, 'request', { after }));
}

/** It adds no listener to the request: one for `error` would keep that from being thrown. */
function follow(log: NetworkLog, request: object, options: Required<ElectronRequest>['_urlLoaderOptions']): void {
  let exchange = log.open('electron', request, options.method, options.url);
  let hasEnded = false;
  wrapEmit(request, (name, [value, ...more], emit) => {
    if (!OUTCOMES.includes(name)) return emit();
    exchange.requestHeaders ??= Object.entries(options.headers ?? {}).flatMap(([key, header]) => [key, header.value]);
    if (name === 'redirect') {
      const [method, url, headers] = more as [string, string, RawHeaders];
      log.respond(exchange, value as number, { ...headers });
      exchange = log.add(method, url, undefined, exchange.scope);
    } else if (name === 'response') {
      const response = value as ElectronResponse;
      log.respond(exchange, response.statusCode, response.rawHeaders);
      response.on('end', () => {
        hasEnded = true;
        log.end(exchange);
      });
      log.emit('responded', exchange, 'electron', response);
    } else if (!hasEnded) log.end(exchange, name === 'abort' ? ABORTED : causeOf(value));
    return emit();
  });
}
