// Sends that only a page's `ipc-message` or `ipc-message-sync` listener gets.
import { didYouMean, nearest } from '../../../shared/nearest.js';
import { listenerCount } from '../../core/electronInternals.js';
import { catchAllOf } from '../../core/ipc/catchAll.js';
import type { Page } from '../../core/pages/page.js';
import { receiversOf, type Catalog } from '../channels/catalog.js';

export const needsSendSync = (page: Page, channel: string): boolean =>
  catchAllOf(page.contents.ipc)?.methodFor(channel) === 'sendSync' &&
  receiversOf(page).every((ipc) => listenerCount(ipc, channel) === 0);

export function unknownToListener(catalog: Catalog, typed: string): string {
  const names = catalog.all().flatMap(({ type, channel }) => (type === 'send' ? channel : []));
  const near = didYouMean(nearest(typed, names));
  return `Only an ipc-message listener got this, and it is not known to serve that name. ${near}`.trim();
}
