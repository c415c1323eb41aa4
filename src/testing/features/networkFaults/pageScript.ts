import type { Protocol } from 'devtools-protocol';
import { orUndefined } from '../../../shared/orUndefined.js';
import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import type { Page } from '../../core/pages/page.js';
import { keepChunk, keepReply } from '../network/bodies.js';
import type { PageRequests } from '../network/pageRequests.js';
import type { Exchange, NetworkLog } from '../networkTap/networkLog.js';
import { ABORTED } from '../networkTap/tapNode.js';
import { chromiumError } from './failures.js';
import type { NetworkFault, NetworkFaults } from './networkFaults.js';
import { ASK_BINDING, SCRIPT_KEY, type Orders, type Question, type Verdict } from './protocol.js';
import SOURCE from './script.page.js?bundle';

const NO_ORDERS = JSON.stringify({ isOffline: false, patterns: [] } satisfies Orders);

const calling = (method: string, ...args: unknown[]): string =>
  `globalThis[Symbol.for(${JSON.stringify(SCRIPT_KEY)})]?.${method}(...${JSON.stringify(args)});${OWN_SCRIPT_COMMENT}`;

/** The main process's end of `script.page.ts` in one page. */
export class PageScript {
  private orders = NO_ORDERS;
  /** Resolves to the id under which the session keeps the script for new documents. */
  private registered: Promise<string | undefined> = Promise.resolve(undefined);
  /** By context and id. Each gives its request up. */
  private readonly held = new Map<string, () => void>();

  constructor(
    private readonly page: Page,
    private readonly faults: NetworkFaults,
    private readonly requests: PageRequests,
    private readonly log: NetworkLog,
  ) {
    const { devtools } = page;
    const giveUp = (prefix: string): void => this.held.forEach((end, key) => key.startsWith(prefix) && end());
    devtools.on('Runtime.bindingCalled', (call) => call.name === ASK_BINDING && orUndefined(() => this.hear(call)));
    devtools.on('Runtime.executionContextDestroyed', ({ executionContextId }) => giveUp(`${executionContextId} `));
    devtools.on('Runtime.executionContextsCleared', () => giveUp(''));
    devtools.on('documented', () => {
      if (this.orders !== NO_ORDERS) this.bind().catch(() => {});
    });
    devtools.on('closed', () => {
      giveUp('');
      devtools.pageDomainUsers.delete(this);
      this.registered = Promise.resolve(undefined);
      if (this.orders === NO_ORDERS) return;
      this.orders = NO_ORDERS;
      // Nobody would answer what the page asks.
      if (page.hasRenderer) this.inEachFrame(calling('follow', JSON.parse(NO_ORDERS)) + calling('sendAll'));
    });
  }

  /** Resolves once the page's frames follow these orders, as its next documents will. */
  give(orders: Orders): Promise<unknown> {
    const json = JSON.stringify(orders);
    if (json === this.orders) return this.registered;
    this.orders = json;
    const { devtools } = this.page;
    const { send } = devtools;
    const isNeeded = json !== NO_ORDERS;
    if (isNeeded) devtools.pageDomainUsers.add(this);
    const source = `${SOURCE};${calling('follow', orders)}`;
    // To run in the blank document of a new page would have the app's preload run there too.
    const script = { source, runImmediately: this.page.hasRenderer };
    const earlier = this.registered;
    const register = async (): Promise<string | undefined> => {
      // All at once, since a new page's first document does not wait.
      const [{ identifier }] = await Promise.all([
        send('Page.addScriptToEvaluateOnNewDocument', script),
        isNeeded && send('Page.enable'),
        isNeeded && this.bind(),
      ]);
      for (const old of [await earlier, !isNeeded && identifier])
        if (old) await send('Page.removeScriptToEvaluateOnNewDocument', { identifier: old });
      if (this.orders === NO_ORDERS) {
        devtools.releasePageDomain(this);
        await send('Runtime.removeBinding', { name: ASK_BINDING });
      }
      return isNeeded ? identifier : undefined;
    };
    return (this.registered = register().catch(() => undefined));
  }

  private async bind(): Promise<void> {
    const { patterns } = JSON.parse(this.orders) as Orders;
    if (patterns.length > 0) await this.page.devtools.send('Runtime.addBinding', { name: ASK_BINDING });
  }

  private inEachFrame(script: string): void {
    const frames = orUndefined(() => this.page.contents.mainFrame.framesInSubtree) ?? [];
    for (const frame of frames) frame.executeJavaScript(script).catch(() => {});
  }

  /** Any script of the page can call the binding, so this may throw. */
  private hear({ payload, executionContextId: contextId }: Protocol.Runtime.BindingCalledEvent): void {
    const { id, request } = JSON.parse(payload) as Question;
    const key = `${contextId} ${id}`;
    if (!request) return this.held.get(key)?.();
    const answer = (verdict: Verdict): Promise<unknown> =>
      this.page.devtools
        .send('Runtime.evaluate', { expression: calling('answer', id, verdict), contextId })
        .catch(() => {});
    const [method, url] = [String(request.method).slice(0, 20), String(request.url)];
    const fault = this.faults.take({ method, url });
    if (!fault) return void answer('send');

    const exchange = this.requests.add(method, url);
    exchange.requestHeaders = Object.entries(request.headers).flat().map(String);
    if (request.body !== undefined) keepChunk(this.log, exchange, 'requestBody', request.body);
    this.log.noteFault(exchange, fault);
    const release = this.faults.hold(fault, () => this.held.delete(key) && answer(this.verdictOn(exchange, fault)));
    this.held.set(key, () => {
      this.held.delete(key);
      this.log.end(exchange, ABORTED);
      release();
    });
  }

  private verdictOn(exchange: Exchange, fault: NetworkFault): Verdict {
    const { log } = this;
    if (fault.failure) {
      log.end(exchange, chromiumError(fault.failure).message);
      return 'fail';
    }
    const reply = fault.replyTo(exchange.method as string);
    if (!reply) {
      log.expected.add(exchange);
      return 'send';
    }
    const { body, ...head } = reply;
    keepReply(log, exchange, reply);
    return { ...head, text: body?.toString() };
  }
}
