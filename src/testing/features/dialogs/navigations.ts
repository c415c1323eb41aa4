import { MAX_URL_LENGTH } from '../../core/preload/preloadProtocol.js';
import type { RequestScope } from '../../core/requests/requestScope.js';

const MAX_EXPECTED = 20;
/** A reply waits this long for a download to begin. */
const DOWNLOAD_PATIENCE_MS = 500;

const keyOf = (url: string): string => url.slice(0, MAX_URL_LENGTH);

/** The URLs that requests have set out for. Electron tells of the navigation or the download later, by URL alone. */
export class Navigations {
  private expected: { key: string; scope: RequestScope; begin(): void }[] = [];

  expect(scope: RequestScope | undefined, url: string, isDownload: boolean): void {
    const key = keyOf(url);
    this.expected = this.expected.filter((navigation) => navigation.key !== key).slice(-MAX_EXPECTED);
    if (!scope) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.expected.push({ key, scope, begin: resolve });
    if (!isDownload) return;
    setTimeout(resolve, DOWNLOAD_PATIENCE_MS).unref();
    void promise.then(scope.hold());
  }

  /** A navigation may yet turn into a download, after which there is no more to come. */
  requestFor(url: string, isDownload: boolean): RequestScope | undefined {
    const navigation = this.expected.find(({ key }) => key === keyOf(url));
    if (isDownload) this.expect(undefined, url, true);
    navigation?.begin();
    return navigation?.scope;
  }
}
