import type { CannedReply } from './networkFaults.js';

/** What waits for the outcome of a request. */
interface Listener {
  /** It calls `abort` if the app gives the request up. */
  start(abort: (reason: unknown) => void): void;
  respond(reply: CannedReply): void;
  fail(error: unknown): void;
}

const nothing = (): void => {};

const rawHeadersOf = ({ headers }: CannedReply): Buffer[] =>
  Object.entries(headers)
    .flat()
    .map((part) => Buffer.from(part, 'latin1'));

/** Undici has two interfaces for a request's handler. The newer one has a controller. */
export function listenerFor(handler: object): Listener {
  const call = (method: string, ...args: unknown[]): unknown =>
    (Reflect.get(handler, method) as ((...args: unknown[]) => unknown) | undefined)?.apply(handler, args);
  if ('onRequestStart' in handler) {
    const controller = { aborted: false, paused: false, reason: null, pause: nothing, resume: nothing };
    return {
      start: (abort) => call('onRequestStart', Object.assign(controller, { abort }), {}),
      respond(reply) {
        Object.assign(controller, { rawHeaders: rawHeadersOf(reply), rawTrailers: [] });
        call('onResponseStart', controller, reply.status, reply.headers, reply.statusText);
        if (reply.body?.length) call('onResponseData', controller, reply.body);
        call('onResponseEnd', controller, {});
      },
      fail: (error) => call('onResponseError', controller, error),
    };
  }
  return {
    start: (abort) => call('onConnect', abort),
    respond(reply) {
      call('onHeaders', reply.status, rawHeadersOf(reply), nothing, reply.statusText);
      if (reply.body?.length) call('onData', reply.body);
      call('onComplete', []);
    },
    fail: (error) => call('onError', error),
  };
}
