import { peek } from '../../../shared/values/peek.js';
import type { DormantHook } from '../../core/dormantHook.js';
import { keepChunk, MAX_KEPT_BYTES, newBody } from '../network/bodies.js';
import type { Client, Exchange, NetworkLog } from '../networkTap/networkLog.js';
import { ABORTED } from '../networkTap/tapNode.js';
import { nodeError } from './failures.js';
import type { CannedReply, NetworkFault, NetworkFaults } from './networkFaults.js';

type FetchArgs = [input: string | URL | Request, init?: RequestInit];

/** For Node's own `fetch`. */
export function interceptFetch(faults: NetworkFaults, log: NetworkLog, hook: DormantHook): () => void {
  hook.wake((_, fetch, self, args) => {
    const [input, init] = args as FetchArgs;
    const given = input instanceof Request ? input : undefined;
    const address = given?.url ?? (input instanceof URL ? input.href : input);
    const url = typeof address === 'string' ? URL.parse(address) : null;
    const method = String(peek(init, 'method') ?? given?.method ?? 'GET').toUpperCase();
    if (url) url.hash = '';
    const fault = url && /^https?:$/.test(url.protocol) && faults.take({ method, url: url.href });
    if (!fault) return fetch.apply(self, args);

    const exchange = log.add(method, url.href);
    log.noteFault(exchange, fault);
    const signal = (peek(init, 'signal') ?? given?.signal) as AbortSignal | undefined;
    return new Promise((resolve) => {
      const proceed = (): void => {
        signal?.removeEventListener?.('abort', release);
        if (signal?.aborted) log.end(exchange, ABORTED);
        // `fetch` has its own way to reject what is aborted.
        if (fault.replaces && !signal?.aborted)
          return resolve(answer(log, exchange, fault, args as FetchArgs, url.href));
        log.expected.add(exchange);
        resolve((fetch.apply(self, args) as Promise<Response>).finally(() => log.expected.delete(exchange)));
      };
      const release = faults.hold(fault, proceed);
      if (signal?.aborted) release();
      else signal?.addEventListener?.('abort', release);
    });
  });

  // A redirect, or the `undici` package, does not come by the hook. Undici gives up on a request that has an `error`.
  const failOthers = (exchange: Exchange, client: Client, request: object): void => {
    const { method = '', url } = exchange;
    const fault = client === 'undici' && !exchange.fault ? faults.find({ method, url }) : undefined;
    if (!fault?.failure) return;
    faults.hit(fault);
    log.noteFault(exchange, fault);
    Object.assign(request, { error: nodeError(fault.failure, url) });
    faults.changed();
  };
  log.on('opened', failOthers);
  return () => {
    hook.sleep();
    log.off('opened', failOthers);
  };
}

async function answer(
  log: NetworkLog,
  exchange: Exchange,
  fault: NetworkFault,
  args: FetchArgs,
  url: string,
): Promise<Response> {
  try {
    keepRequest(log, exchange, new Request(...args));
  } catch (error) {
    log.end(exchange, 'Its options are not valid.');
    throw error;
  }
  if (fault.failure) {
    const cause = nodeError(fault.failure, url);
    log.end(exchange, cause.message);
    throw new TypeError('fetch failed', { cause });
  }
  const { body, ...head } = fault.replyTo(exchange.method as string) as CannedReply;
  log.respond(exchange, head.status, head.headers);
  exchange.responseBody = newBody();
  keepChunk(log, exchange, 'responseBody', body);
  const response = new Response(body && new Uint8Array(body), head);
  return Object.defineProperties(response, { url: { value: url }, type: { value: 'basic' } });
}

/** No server will read this body. */
function keepRequest(log: NetworkLog, exchange: Exchange, { headers, body }: Request): void {
  exchange.requestHeaders = Object.fromEntries(headers);
  const kept = (exchange.requestBody = newBody());
  const read = async (): Promise<void> => {
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      keepChunk(log, exchange, 'requestBody', chunk);
      if (kept.size > MAX_KEPT_BYTES) break;
    }
  };
  read().catch(() => {});
}
