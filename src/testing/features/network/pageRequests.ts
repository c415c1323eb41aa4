import type { Protocol } from 'devtools-protocol';
import { now } from '../../../shared/clock.js';
import { MIB } from '../../../shared/limits.js';
import type { Page } from '../../core/pages/page.js';
import { WORK_BINDING } from '../../core/preload/preloadProtocol.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { shortUrl, type Exchange, type NetworkLog } from '../networkTap/networkLog.js';
import { ABORTED } from '../networkTap/tapNode.js';
import { keepChunk, MAX_KEPT_BYTES, newBody } from './bodies.js';

/** A page keeps bodies for its session until they are fetched from it, which is at once. */
const BUFFERS = { maxTotalBufferSize: 16 * MIB, maxResourceBufferSize: 4 * MIB, maxPostDataSize: MAX_KEPT_BYTES };
const PRELOAD_WORLD = 'Electron Isolated Context';
const LOOPBACK = /^(?:(?:.*\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;
/** How far a page's timeline and its session may differ on when a request began. */
const CLOCK_SLACK_MS = 20;
const MAX_UNDER_WAY = 5000;

export const isLoopback = ({ hostname }: URL): boolean => LOOPBACK.test(hostname);

/** As the DevTools protocol names the types. The rest are what a page is made of. */
export const isData = (type = ''): boolean => /^(?:Fetch|XHR|EventSource|Ping)$/.test(type);

/** A part of the page that comes from its own origin, from this machine or from no server at all. */
function isOwnPart({ type, request, documentURL }: Protocol.Network.RequestWillBeSentEvent): boolean {
  const url = URL.parse(request.url);
  if (!url || isData(type)) return false;
  const isRemote = /^https?:$/.test(url.protocol) && !isLoopback(url);
  return !isRemote || (type !== 'Document' && url.origin === URL.parse(documentURL)?.origin);
}

interface UnderWay {
  sent: Protocol.Network.RequestWillBeSentEvent;
  /** A part of the page has none, unless something goes wrong with it. */
  exchange?: Exchange;
  onOver?: () => void;
  /** How long a fault held it back before the page sent it. */
  heldMs?: number;
}

/** Lists one page's requests in full, through its DevTools session. */
export class PageRequests {
  /** Settles once the page has begun to report, or has failed to. */
  enabled: Promise<unknown> = Promise.resolve();
  isEnabling = false;
  private readonly underWay = new Map<string, UnderWay>();
  /** A fault may meet a request before the page has told of it. */
  private readonly faults = new Map<string, [fault: object, onOver: () => void]>();
  private readonly bodiesOnTheirWay = new Set<Promise<unknown>>();
  /** The stretches of time in which the session was listening. */
  private readonly watched: { from: number; until: number }[] = [];
  private followsWork = false;
  private workingFor = '';

  /** `scopeOf` is given the id of the request that the page says it works for, or ''. */
  constructor(
    private readonly page: Page,
    private readonly log: NetworkLog,
    private readonly scopeOf: (workingFor: string, url: string) => RequestScope | undefined,
  ) {
    const { devtools } = page;
    devtools.on('documented', () => this.enable());
    devtools.on('closed', () => this.loseSight());
    devtools.on('Runtime.bindingCalled', ({ name, payload }) => name === WORK_BINDING && (this.workingFor = payload));
    devtools.on('Runtime.executionContextsCleared', () => (this.workingFor = ''));
    devtools.on('Network.requestWillBeSent', (sent) => this.begin(sent));
    devtools.on('Network.responseReceived', ({ requestId, response, timestamp }) =>
      this.respond(requestId, response, timestamp),
    );
    devtools.on('Network.dataReceived', ({ requestId, dataLength }) => {
      const { exchange } = this.underWay.get(requestId) ?? {};
      if (exchange?.responseBody) exchange.responseBody.size += dataLength;
    });
    devtools.on('Network.loadingFinished', ({ requestId, timestamp }) => this.finish(requestId, timestamp));
    devtools.on('Network.loadingFailed', (failure) => this.fail(failure));
    page.contents.on('did-navigate', () => this.abandonOldDocuments());
    page.contents.once('destroyed', () => this.loseSight());
  }

  enable(): void {
    const { devtools } = this.page;
    this.isEnabling = true;
    const enabling = devtools.send('Network.enable', BUFFERS).then(() => {
      if (this.watched.at(-1)?.until !== Infinity) this.watched.push({ from: now(), until: Infinity });
    });
    const binding =
      this.followsWork &&
      devtools.send('Runtime.addBinding', { name: WORK_BINDING, executionContextName: PRELOAD_WORLD });
    this.enabled = Promise.allSettled([enabling, binding]).then(() => (this.isEnabling = false));
  }

  /** The session's events come later than the preload's messages, so the preload must mark its work among them. */
  followWork(): void {
    if (this.followsWork) return;
    this.followsWork = true;
    this.enable();
  }

  hasSeen(url: string, startedAt: number): boolean {
    if (this.watched.some(({ from, until }) => from + CLOCK_SLACK_MS < startedAt && startedAt < until)) return true;
    const isSame = (each: Exchange): boolean =>
      each.window === this.page.id &&
      each.method !== undefined &&
      Math.abs(each.startedAt - startedAt) < CLOCK_SLACK_MS &&
      each.url === shortUrl(url.replace(/#.*/, ''));
    return this.log.buffer.after().some(isSame);
  }

  /** `onOver` is called when the request ends, as when the page gives it up. */
  noteFault(requestId: string, fault: object, onOver: () => void): void {
    const request = this.underWay.get(requestId);
    if (request) this.log.noteFault(this.listed(Object.assign(request, { onOver })), fault);
    else if (this.faults.size < MAX_UNDER_WAY) this.faults.set(requestId, [fault, onOver]);
  }

  /** For a request that the page is about to send, or never will. */
  add(method: string, url: string): Exchange {
    return this.log.add(method, url, this.page.id, this.scopeOf(this.workingFor, url));
  }

  bodiesArrived(): Promise<unknown> {
    return Promise.all(this.bodiesOnTheirWay);
  }

  private begin(sent: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, redirectResponse, initiator, timestamp } = sent;
    if (initiator.type === 'preflight' || /^(?:data|blob|devtools|chrome[\w-]*):/.test(request.url)) return;
    const before = redirectResponse && this.underWay.get(requestId);
    if (before) this.respond(requestId, redirectResponse, timestamp);
    const underWay: UnderWay = { sent };
    if (this.underWay.size >= MAX_UNDER_WAY) this.underWay.delete(this.underWay.keys().next().value as string);
    this.underWay.set(requestId, underWay);
    if (!isOwnPart(sent))
      this.listed(underWay, before ? before.exchange?.scope : this.scopeOf(this.workingFor, request.url));
    const met = this.faults.get(requestId);
    this.faults.delete(requestId);
    if (met) this.noteFault(requestId, ...met);
  }

  private listed(underWay: UnderWay, scope?: RequestScope): Exchange {
    if (underWay.exchange) return underWay.exchange;
    const { request, wallTime, type } = underWay.sent;
    const expected = this.log.takeExpected(request.method, request.url, this.page.id);
    const exchange = expected ?? this.log.add(request.method, request.url, this.page.id, scope);
    const beganAt = now() - (Date.now() - wallTime * 1000);
    if (expected) underWay.heldMs = beganAt - exchange.startedAt;
    else exchange.startedAt = beganAt;
    exchange.requestHeaders = request.headers;
    if (type !== 'Fetch' && type !== 'XHR') exchange.type = type?.toLowerCase();
    const parts = request.postDataEntries?.map(({ bytes }) => bytes);
    // A file, or a body that is too long, is not passed on.
    if (!request.hasPostData || parts?.every(Boolean)) exchange.requestBody = newBody();
    if (exchange.requestBody)
      for (const part of parts ?? []) keepChunk(this.log, exchange, 'requestBody', part, 'base64');
    return (underWay.exchange = exchange);
  }

  private respond(requestId: string, { status, headers }: Protocol.Network.Response, timestamp: number): void {
    const request = this.underWay.get(requestId);
    if (!request || (!request.exchange && status < 400)) return;
    const exchange = this.listed(request);
    Object.assign(exchange, { status, responseHeaders: headers, ms: msOf(request, timestamp) });
    if (isData(request.sent.type)) exchange.responseBody = newBody(true);
  }

  private finish(requestId: string, timestamp: number): void {
    const request = this.underWay.get(requestId);
    this.forget(requestId);
    const exchange = request?.exchange;
    if (!exchange) return;
    exchange.ms = msOf(request, timestamp);
    if (!exchange.responseBody) return;
    // Now, because a page forgets its bodies when it reloads.
    const fetching = this.page.devtools.send('Network.getResponseBody', { requestId }).then(
      ({ body, base64Encoded }) => {
        exchange.responseBody = newBody(true);
        keepChunk(this.log, exchange, 'responseBody', body, base64Encoded && 'base64');
      },
      () => {},
    );
    this.bodiesOnTheirWay.add(fetching);
    void fetching.then(() => this.bodiesOnTheirWay.delete(fetching));
  }

  private fail(failure: Protocol.Network.LoadingFailedEvent): void {
    const { requestId, timestamp, errorText, canceled, corsErrorStatus, blockedReason } = failure;
    const request = this.underWay.get(requestId);
    // Chromium also calls it cancelled when a page has its answer, and does not read on.
    if (canceled && (!request?.exchange || request.exchange.status)) return this.finish(requestId, timestamp);
    this.forget(requestId);
    if (!request) return;
    const why = corsErrorStatus ? `CORS: ${corsErrorStatus.corsError}` : blockedReason !== 'inspector' && blockedReason;
    const error = canceled ? ABORTED : [errorText, why && `(${why})`].filter(Boolean).join(' ');
    Object.assign(this.listed(request), { error, ms: msOf(request, timestamp) });
  }

  private forget(requestId: string): void {
    this.underWay.get(requestId)?.onOver?.();
    this.underWay.delete(requestId);
  }

  /** A document that ends says nothing more of its requests. */
  private abandonOldDocuments(): void {
    const all = [...this.underWay.values()];
    const newest = all.findLast(({ sent }) => sent.type === 'Document' && sent.requestId === sent.loaderId);
    for (const { sent, exchange } of newest ? all.slice(0, all.indexOf(newest)) : []) {
      if (exchange && !exchange.status) this.log.end(exchange, ABORTED);
      this.forget(sent.requestId);
    }
  }

  private loseSight(): void {
    const last = this.watched.at(-1);
    if (last?.until === Infinity) last.until = now();
    for (const { sent, exchange } of this.underWay.values()) {
      this.forget(sent.requestId);
      if (!exchange?.status) this.log.end(exchange, 'Its page closed, crashed or hung before there was an answer.');
    }
    this.faults.clear();
    this.bodiesOnTheirWay.clear();
    this.isEnabling = false;
  }
}

const msOf = ({ sent, heldMs = 0 }: UnderWay, timestamp: number): number =>
  Math.max(0, heldMs + (timestamp - sent.timestamp) * 1000);
