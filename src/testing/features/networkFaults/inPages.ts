import type { Page } from '../../core/pages/page.js';
import type { NetworkWatch } from '../network/networkWatch.js';
import { OFFLINE, type NetworkFaults } from './networkFaults.js';
import { PageScript } from './pageScript.js';
import { PausedRequests } from './pausedRequests.js';

/**
 * On Electron 41.1, about one in three of all a page's requests fails while the protocol's `Fetch` is on (see
 * github.com/electron/electron/issues/50678). So on 41 a script in the page stops the requests, which reaches only `fetch` and `XMLHttpRequest`.
 */
export const canPauseRequests = (): boolean => parseInt(process.versions.electron) !== 41;

/** The result resolves once this page meets the faults as they are then. */
export function interceptPage(page: Page, faults: NetworkFaults, network: NetworkWatch): () => Promise<unknown> {
  const requests = network.of(page);
  const script = new PageScript(page, faults, requests, network.log);
  const paused = canPauseRequests() ? new PausedRequests(page, faults, requests) : undefined;
  const apply = (): Promise<unknown> => {
    const patterns = faults.inUse().flatMap((fault) => fault.patterns);
    const orders = { isOffline: faults.active.has(OFFLINE), patterns: paused ? [] : patterns };
    return Promise.all([paused?.stopAt(patterns), script.give(orders)]);
  };
  page.devtools.on('documented', () => void apply());
  return apply;
}
