// Runs in each frame of a page while it is offline, or while its requests must meet the faults from within.
import { DormantHook, type Around } from '../../core/dormantHook.js';
import { answer, ask, sendAll, suspectedUrl, usePatterns } from './ask.page.js';
import { SCRIPT_KEY, type Orders } from './protocol.js';
import { aroundXhr, XHR_METHODS } from './xhr.page.js';

const aroundFetch: Around<string> = (_, fetch, self, args) => {
  const [input, init] = args as [unknown, RequestInit | null | undefined];
  const given = input instanceof Request ? input : undefined;
  const url = suspectedUrl(given?.url ?? input);
  const signal = init?.signal ?? given?.signal;
  if (!url || signal?.aborted) return fetch.apply(self, args);
  return new Promise((resolve, reject) => {
    const method = (init?.method ?? given?.method ?? 'GET').toUpperCase();
    const headers = Object.fromEntries(new Headers(init?.headers ?? given?.headers));
    const failure = new TypeError('Failed to fetch');
    const abort = (): void => (giveUp(), reject(signal?.reason));
    const giveUp = ask({ method, url, headers }, init?.body ?? given?.body, (verdict) => {
      signal?.removeEventListener('abort', abort);
      if (verdict === 'send') return resolve(fetch.apply(self, args));
      if (verdict === 'fail') return reject(failure);
      const type = new URL(url).origin === location.origin ? 'basic' : 'cors';
      resolve(
        Object.defineProperties(new Response(verdict.text, verdict), { url: { value: url }, type: { value: type } }),
      );
    });
    signal?.addEventListener('abort', abort);
  });
};

let hook: DormantHook<string> | undefined;
let wasOffline = false;

function follow({ isOffline, patterns }: Orders): void {
  usePatterns(patterns);
  if (patterns.length > 0 && !hook) {
    hook = new DormantHook();
    hook.cover(window, 'fetch', 'fetch');
    for (const method of XHR_METHODS) hook.cover(XMLHttpRequest.prototype, method, method);
  }
  if (patterns.length === 0) hook?.sleep();
  else hook?.wake((method, ...call) => (method === 'fetch' ? aroundFetch : aroundXhr)(method, ...call));

  if (isOffline === wasOffline) return;
  wasOffline = isOffline;
  if (isOffline) Object.defineProperty(navigator, 'onLine', { value: false, configurable: true });
  else Reflect.deleteProperty(navigator, 'onLine');
  dispatchEvent(new Event(isOffline ? 'offline' : 'online'));
}

const key = Symbol.for(SCRIPT_KEY);
if (!(key in window)) Object.defineProperty(window, key, { value: { follow, answer, sendAll } });
