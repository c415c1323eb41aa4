import { now } from '../../../shared/clock.js';
import type { Deadline } from '../../../shared/deadline.js';
import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import type { Core } from '../../core/feature.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import type { Page } from '../../core/pages/page.js';
import { REPORT_FETCHED_EVENT } from '../../core/preload/preloadProtocol.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { Exchange, NetworkLog } from '../networkTap/networkLog.js';
import { networkTapFeature } from '../networkTap/setup.js';
import { keepBodies } from './bodies.js';
import { PageRequests } from './pageRequests.js';

/** A page that does not answer in this time is busy, and is not waited for. */
const PAGE_PATIENCE_MS = 1000;
const POLLED_WITHIN_MS = 60_000;
const REPORT_SCRIPT = `try { dispatchEvent(new Event(${JSON.stringify(REPORT_FETCHED_EVENT)})); } catch {}${OWN_SCRIPT_COMMENT}`;

const withoutQuery = (url: string): string => url.replace(/\?.*/, '');

/** What costs the app too much to be done before anyone has asked: the pages' requests in full, and all bodies. */
export class NetworkWatch {
  readonly log: NetworkLog;
  hasStarted = false;
  private readonly byPage = new WeakMap<Page, PageRequests>();

  constructor(private readonly core: Core) {
    this.log = core.get(networkTapFeature).log;
  }

  start(): void {
    if (this.hasStarted) return;
    this.hasStarted = true;
    const { pages, get } = this.core;
    keepBodies(this.log);
    for (const page of pages.all()) this.of(page).enable();
    // A new page is announced before it has its window.
    pages.on('added', (page) => setImmediate(() => page.contents.isDestroyed() || this.of(page).enable()));
    get(networkTapFeature).timed.isKnown = (window, url, startedAt) => {
      const page = pages.get(window);
      return page !== undefined && this.of(page).hasSeen(url, startedAt);
    };
  }

  of(page: Page): PageRequests {
    let requests = this.byPage.get(page);
    if (!requests) {
      requests = new PageRequests(page, this.log, (workingFor, url) => this.scopeOf(page.id, workingFor, url));
      this.byPage.set(page, requests);
    }
    return requests;
  }

  /** Resolves once the pages report in full. `followsWork` also has them say which request each is for. */
  async ready(deadline: Deadline, { followsWork = false } = {}): Promise<void> {
    this.start();
    if (followsWork) for (const page of this.core.pages.all()) this.of(page).followWork();
    await this.askEach(deadline, (page) => this.of(page).isEnabling && this.catchUpWith(page));
  }

  /** Resolves once the log has all that the pages know now. */
  catchUp(deadline: Deadline): Promise<void> {
    this.start();
    return this.askEach(deadline, (page) => this.catchUpWith(page));
  }

  /** The requests that have given this page something to do, and are waiting for it. */
  waitingFor(window: number): RequestScope[] {
    return this.core.requests.underWay().filter((scope) => trafficOf(scope).page?.window === window);
  }

  /** Whether the page has lately asked for this address more than once, with no request behind it. */
  isPolled(window: number, url: string): boolean {
    const since = now() - POLLED_WITHIN_MS;
    const path = withoutQuery(url);
    const isAlike = (each: Exchange): boolean =>
      each.window === window && !each.scope && each.startedAt > since && withoutQuery(each.url) === path;
    return this.log.buffer.after().filter(isAlike).length > 1;
  }

  private async catchUpWith(page: Page): Promise<void> {
    const requests = this.of(page);
    await requests.enabled;
    await page.run(REPORT_SCRIPT);
    await requests.bodiesArrived();
  }

  private async askEach(deadline: Deadline, ask: (page: Page) => Promise<void> | false): Promise<void> {
    const ready = this.core.pages.all().filter(({ status }) => status === 'ready');
    const answers = ready.map(ask).filter(Boolean);
    const patience = deadline.within(Math.min(PAGE_PATIENCE_MS, deadline.remaining / 4));
    if (answers.length > 0) await patience.wait(Promise.allSettled(answers));
  }

  /** A page loses a request's id at a timer or a `fetch`. Then it is as with its IPC, if one request alone can be meant. */
  private scopeOf(window: number, workingFor: string, url: string): RequestScope | undefined {
    if (workingFor) return this.core.requests.byId(workingFor);
    const [scope, ...others] = this.waitingFor(window);
    const isAlone = scope && others.length === 0 && trafficOf(scope).page?.given !== 'function';
    return isAlone && !this.isPolled(window, url) ? scope : undefined;
  }
}
