import { MAX_URL_LENGTH } from '../preload/preloadProtocol.js';
import type { Cause } from './cause.js';

const MAX_VISITS = 20;
/** A reply waits this long for a download to begin. */
const DOWNLOAD_PATIENCE_MS = 500;

const keyOf = (url: string): string => url.slice(0, MAX_URL_LENGTH);

/** The URLs that requests have set out for. Electron tells of the navigation or the download later, by URL alone. */
export class Visits {
  private expected: { key: string; cause: Cause; begin(): void }[] = [];

  expect(cause: Cause | undefined, url: string, isDownload: boolean): void {
    const key = keyOf(url);
    this.expected = this.expected.filter((visit) => visit.key !== key).slice(-MAX_VISITS);
    if (!cause) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.expected.push({ key, cause, begin: resolve });
    if (!isDownload) return;
    cause.pending++;
    setTimeout(resolve, DOWNLOAD_PATIENCE_MS).unref();
    void promise.then(() => cause.pending--);
  }

  /** A navigation may yet turn into a download, after which there is no more to come. */
  visitorOf(url: string, isDownload: boolean): Cause | undefined {
    const visit = this.expected.find(({ key }) => key === keyOf(url));
    if (isDownload) this.expect(undefined, url, true);
    visit?.begin();
    return visit?.cause;
  }
}
