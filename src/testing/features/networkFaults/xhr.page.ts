import type { Around } from '../../core/dormantHook.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { ask, suspectedUrl } from './ask.page.js';
import type { PageReply } from './protocol.js';

interface Opened {
  request: { method: string; url: string; headers: Record<string, string> };
  /** While it is held back. */
  giveUp?: () => void;
}

const NO_REPLY: PageReply = { status: 0, statusText: '', headers: {} };
const opened = new WeakMap<XMLHttpRequest, Opened>();

export const XHR_METHODS = ['open', 'setRequestHeader', 'send', 'abort'];

export const aroundXhr: Around<string> = (method, original, self, args) => {
  const xhr = self as XMLHttpRequest;
  const state = opened.get(xhr);
  if (method === 'send' && state) return hold(xhr, state, args[0], () => original.apply(xhr, args));
  const result = original.apply(xhr, args);
  if (method === 'setRequestHeader' && state) state.request.headers[String(args[0])] = String(args[1]);
  if (method === 'abort' && state?.giveUp) end(xhr, 'abort');
  if (method === 'open') {
    state?.giveUp?.();
    // One that blocks the page cannot wait for a verdict.
    const url = args.length < 3 || args[2] ? suspectedUrl(args[1]) : undefined;
    if (url) opened.set(xhr, { request: { method: String(args[0]).toUpperCase(), url, headers: {} } });
    else opened.delete(xhr);
  }
  return result;
};

function hold(xhr: XMLHttpRequest, state: Opened, body: unknown, send: () => void): void {
  const timer = xhr.timeout ? setTimeout(() => end(xhr, 'timeout'), xhr.timeout) : undefined;
  const withdraw = ask(state.request, body, (verdict) => {
    if (verdict !== 'send') return end(xhr, verdict === 'fail' ? 'error' : verdict);
    clearTimeout(timer);
    opened.delete(xhr);
    // The app may have aborted it after the hook has gone to sleep.
    if (xhr.readyState === xhr.OPENED) send();
  });
  state.giveUp = () => (clearTimeout(timer), withdraw());
}

/** Takes a request that was never sent through the states and events of one that was. */
function end(xhr: XMLHttpRequest, outcome: 'error' | 'abort' | 'timeout' | PageReply): void {
  const state = opened.get(xhr);
  state?.giveUp?.();
  opened.delete(xhr);
  const hasReply = typeof outcome === 'object';
  const { status, statusText, headers, text = '' } = hasReply ? outcome : NO_REPLY;
  const fields = {
    readyState: xhr.OPENED as number,
    status,
    statusText,
    responseURL: hasReply ? state?.request.url : '',
    responseText: text,
    response: hasReply || !xhr.responseType ? responseOf(xhr.responseType, text, headers['content-type']) : null,
    getResponseHeader: (name: string) => headers[name.toLowerCase()] ?? null,
    getAllResponseHeaders: () =>
      Object.entries(headers)
        .map(([name, value]) => `${name}: ${value}\r\n`)
        .join(''),
    open(...args: Parameters<XMLHttpRequest['open']>) {
      for (const key of Object.keys(fields)) Reflect.deleteProperty(xhr, key);
      xhr.open(...args);
    },
  };
  for (const key of Object.keys(fields))
    Object.defineProperty(xhr, key, { get: () => Reflect.get(fields, key), configurable: true });

  const loaded = new TextEncoder().encode(text).length;
  const fire = (type: string): boolean =>
    xhr.dispatchEvent(new ProgressEvent(type, { loaded, total: loaded, lengthComputable: hasReply }));
  fire('loadstart');
  for (fields.readyState of hasReply ? [xhr.HEADERS_RECEIVED, xhr.LOADING, xhr.DONE] : [xhr.DONE]) {
    xhr.dispatchEvent(new Event('readystatechange'));
    if (fields.readyState === xhr.LOADING) fire('progress');
  }
  fire(hasReply ? 'load' : outcome);
  fire('loadend');
}

function responseOf(kind: XMLHttpRequestResponseType, text: string, type?: string): unknown {
  if (kind === 'json') return orUndefined(() => JSON.parse(text) as unknown) ?? null;
  if (kind === 'arraybuffer') return new TextEncoder().encode(text).buffer;
  if (kind === 'blob') return new Blob([text], { type });
  return kind === 'document' ? (orUndefined(() => new DOMParser().parseFromString(text, 'text/html')) ?? null) : text;
}
