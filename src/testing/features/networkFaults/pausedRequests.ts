// The DevTools protocol's `Fetch` stops a page's requests, and leaves `webRequest` and the protocol handlers to the app.
import type { Protocol } from 'devtools-protocol';
import type { Page } from '../../core/pages/page.js';
import type { PageRequests } from '../network/pageRequests.js';
import { headersIn } from '../network/showExchange.js';
import { FAILURES, type FailureName } from './failures.js';
import type { CannedReply, NetworkFaults } from './networkFaults.js';
import type { Pattern } from './patterns.js';
import { serveOnce } from './serveOnce.js';

type Paused = Protocol.Fetch.RequestPausedEvent;

const NOTHING = '[]';

const asWildcards = (pieces: Pattern): string =>
  `*${pieces.map((piece) => piece.replace(/[?\\]/g, '\\$&')).join('*')}*`;

/** Meets one page's requests with the faults, on their way to the network. */
export class PausedRequests {
  private patterns = NOTHING;
  private applying: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly page: Page,
    private readonly faults: NetworkFaults,
    private readonly requests: PageRequests,
  ) {
    page.devtools.on('Fetch.requestPaused', (paused) => this.meet(paused));
    page.devtools.on('closed', () => (this.patterns = NOTHING));
  }

  /** Resolves once requests to these addresses are stopped, and no others. */
  stopAt(patterns: Pattern[]): Promise<unknown> {
    const json = JSON.stringify(patterns);
    if (json === this.patterns) return this.applying;
    this.patterns = json;
    const { send } = this.page.devtools;
    const wildcards = patterns.map((pieces) => ({ urlPattern: asWildcards(pieces) }));
    const sending = json === NOTHING ? send('Fetch.disable') : send('Fetch.enable', { patterns: wildcards });
    return (this.applying = sending.catch(() => {}));
  }

  private meet(paused: Paused): void {
    const { faults } = this;
    const { networkId, request, resourceType: type } = paused;
    const headers = headersIn(request.headers);
    const askedFor = request.method === 'OPTIONS' && headers.get('access-control-request-method');
    if (askedFor) {
      // A preflight is no request of the app's, and no server may be there to allow the one that follows.
      const allowed = { status: 204, statusText: 'No Content', headers: allowing(headers) };
      const isReplaced = faults.find({ method: askedFor, url: request.url })?.replaces;
      return void this.finish(paused, isReplaced ? allowed : undefined);
    }
    const fault = faults.take({ method: request.method, url: request.url, type });
    if (!fault) return void this.finish(paused);
    const reply = fault.replyTo(request.method);
    if (reply) reply.headers = { ...readable(headers, Object.keys(reply.headers)), ...reply.headers };
    let { failure } = fault;
    const release = faults.hold(fault, () => this.finish(paused, reply, failure));
    const giveUp = (): void => {
      // Nobody is left to fetch the reply.
      if (reply) failure = 'reset';
      release();
    };
    if (networkId) this.requests.noteFault(networkId, fault, giveUp);
  }

  private finish(paused: Paused, reply?: CannedReply, failure?: FailureName): Promise<unknown> {
    // It fails if the page has given the request up.
    return this.settle(paused, reply, failure).catch(() => {});
  }

  private settle({ requestId, request }: Paused, reply?: CannedReply, failure?: FailureName): Promise<unknown> {
    const { send } = this.page.devtools;
    if (failure) return send('Fetch.failRequest', { requestId, errorReason: FAILURES[failure].reason });
    if (!reply) return send('Fetch.continueRequest', { requestId });
    const fulfil = (): Promise<void> =>
      send('Fetch.fulfillRequest', {
        requestId,
        responseCode: reply.status,
        responsePhrase: reply.statusText,
        responseHeaders: Object.entries(reply.headers).map(([name, value]) => ({ name, value })),
        body: reply.body?.toString('base64') ?? '',
      });
    if (!/^https?:/.test(request.url)) return fulfil();
    // The page does not learn of the other address.
    return serveOnce(reply, (url) => send('Fetch.continueRequest', { requestId, url })).catch(fulfil);
  }
}

/** What lets a page of another origin read a reply. */
function readable(request: Map<string, string>, names: string[]): Record<string, string> {
  const origin = request.get('origin');
  if (!origin) return {};
  return {
    'access-control-allow-origin': origin,
    'access-control-allow-credentials': 'true',
    ...(names.length > 0 && { 'access-control-expose-headers': names.join(', ') }),
  };
}

const allowing = (preflight: Map<string, string>): Record<string, string> => ({
  ...readable(preflight, []),
  'access-control-allow-methods': preflight.get('access-control-request-method') ?? '',
  'access-control-allow-headers': preflight.get('access-control-request-headers') ?? '',
  // Or the server's own refusal would stay hidden after the fault.
  'access-control-max-age': '0',
});
