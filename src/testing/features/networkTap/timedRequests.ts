import { now } from '../../../shared/clock.js';
import { MAX_TIMED_REQUESTS, type TimedRequest } from '../../core/preload/preloadProtocol.js';
import type { NetworkLog } from './networkLog.js';

const NO_STATUS = 'It failed, or its reply is hidden from the page.';
const FOR_DATA = /^(?:fetch|xmlhttprequest)$/;

/** Lists what the pages' timelines report, for the times when nothing watches a page more closely. */
export class TimedRequests {
  /** Whether a request that began then is listed already. */
  isKnown?: (window: number, url: string, startedAt: number) => boolean;

  constructor(private readonly log: NetworkLog) {}

  /** A page can send such a message too, so its shape is not taken on trust. */
  receive(window: number, requests: TimedRequest[]): void {
    const epoch = Date.now() - now();
    for (const request of Array.isArray(requests) ? requests.slice(0, MAX_TIMED_REQUESTS) : []) {
      const [url, initiator, time, ms, status] = Array.isArray(request) ? request : [];
      if (typeof url !== 'string' || typeof initiator !== 'string' || !isTime(time) || !isTime(ms)) continue;
      if (this.isKnown?.(window, url, time - epoch)) continue;
      const exchange = this.log.add(undefined, url, window);
      exchange.startedAt = time - epoch;
      exchange.ms = ms;
      if (!FOR_DATA.test(initiator)) exchange.type = initiator.slice(0, 20);
      if (isTime(status) && status > 0) exchange.status = status;
      else exchange.error = NO_STATUS;
    }
  }
}

const isTime = (value: unknown): value is number => typeof value === 'number' && value >= 0 && value < 1e15;
