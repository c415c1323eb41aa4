// Node's `fetch` sends each request through undici's global dispatcher, also where a library has kept the function.
import { DormantHook } from '../../core/dormantHook.js';
import { keepChunk, keepReply, MAX_KEPT_BYTES, newBody } from '../network/bodies.js';
import type { Client, Exchange, NetworkLog, RawHeaders } from '../networkTap/networkLog.js';
import { causeOf, undiciUrl, type UndiciRequest } from '../networkTap/tapNode.js';
import { nodeError } from './failures.js';
import type { CannedReply, NetworkFaults } from './networkFaults.js';
import { listenerFor } from './undiciHandler.js';

/** By the version of its interface. */
const GLOBAL_DISPATCHERS = ['undici.globalDispatcher.1', 'undici.globalDispatcher.2'];

type Options = UndiciRequest & { body?: unknown };

const hook = new DormantHook();
const covered = new WeakSet<object>();

function coverDispatchers(): void {
  // Node loads undici at the first use of one of its globals.
  void Response;
  for (const name of GLOBAL_DISPATCHERS) {
    const dispatcher = Reflect.get(globalThis, Symbol.for(name)) as object | undefined;
    if (!dispatcher || covered.has(dispatcher)) continue;
    covered.add(dispatcher);
    hook.cover(dispatcher, 'dispatch');
  }
}

export function interceptFetch(faults: NetworkFaults, log: NetworkLog): () => void {
  // One of the dispatchers may pass its requests on to the other.
  let isSending = false;
  coverDispatchers();
  hook.wake((_, dispatch, self, args) => {
    const [options, handler] = args as [Options, object];
    const { method } = options;
    const url = isSending || !options.origin ? undefined : undiciUrl(options);
    const fault = url && faults.take({ method, url });
    if (!fault) return dispatch.apply(self, args);

    const exchange = log.add(method, url);
    exchange.requestHeaders = options.headers as RawHeaders;
    log.noteFault(exchange, fault);
    const listener = listenerFor(handler);
    const fail = (error: unknown): void => {
      if (exchange.error) return;
      log.end(exchange, causeOf(error));
      listener.fail(error);
    };
    const send = (): void => {
      log.expected.add(exchange);
      isSending = true;
      try {
        dispatch.apply(self, args);
      } finally {
        isSending = false;
      }
    };
    const answer = (): void => {
      keepUnsent(log, exchange, options.body).catch(() => {});
      if (fault.failure) return fail(nodeError(fault.failure, url));
      const reply = fault.replyTo(method) as CannedReply;
      keepReply(log, exchange, reply);
      listener.respond(reply);
    };
    let isHeld = true;
    const release = faults.hold(fault, () => {
      isHeld = false;
      try {
        if (!exchange.error) (fault.replaces ? answer : send)();
      } catch (error) {
        // As undici does with what a handler throws.
        fail(error);
      }
    });
    listener.start((reason) => isHeld && (fail(reason), release()));
    return true;
  });

  // What has a dispatcher of its own does not come by the hook. Undici gives up on a request that has an `error`.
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

/** No server will read this body. */
async function keepUnsent(log: NetworkLog, exchange: Exchange, body: unknown): Promise<void> {
  const kept = (exchange.requestBody = newBody());
  for await (const chunk of Symbol.asyncIterator in Object(body) ? (body as AsyncIterable<unknown>) : [body]) {
    keepChunk(log, exchange, 'requestBody', chunk);
    if (kept.size > MAX_KEPT_BYTES) break;
  }
}
