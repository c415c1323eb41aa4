// Reports the page's requests from its timeline, which Chromium keeps anyway. A DevTools session would slow each one.
import { tell } from './ipcRenderer.preload.js';
import { MAX_TIMED_REQUESTS, MAX_URL_LENGTH, REPORT_FETCHED_EVENT, type TimedRequest } from './preloadProtocol.js';

const REPORT_AFTER_MS = 1000;
const FOR_DATA = /^(?:fetch|xmlhttprequest|beacon)$/;

const later = setTimeout;
const epochNow = Date.now;
const pageNow = performance.now.bind(performance);

export function reportFetched(): void {
  let waiting: PerformanceResourceTiming[] = [];
  const take = (entries: PerformanceEntry[]): void => {
    for (const entry of entries as PerformanceResourceTiming[]) {
      const isWanted = FOR_DATA.test(entry.initiatorType) || entry.responseStatus >= 400;
      if (!isWanted) continue;
      const count = waiting.push(entry);
      if (count === 1) later(report, REPORT_AFTER_MS);
      if (count === MAX_TIMED_REQUESTS) report();
    }
  };
  const report = (): void => {
    // `timeOrigin` falls behind while the machine sleeps.
    const origin = epochNow() - pageNow();
    const requests = waiting.map(({ name, initiatorType, startTime, duration, responseStatus }): TimedRequest => [
      name.slice(0, MAX_URL_LENGTH + 1),
      initiatorType,
      origin + startTime,
      duration,
      responseStatus,
    ]);
    waiting = [];
    if (requests.length > 0) tell({ kind: 'fetched', requests });
  };
  const observer = new PerformanceObserver((list) => take(list.getEntries()));
  observer.observe({ type: 'resource' });
  for (const name of ['pagehide', REPORT_FETCHED_EVENT])
    addEventListener(name, () => (take(observer.takeRecords()), report()));
}
