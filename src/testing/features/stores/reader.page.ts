// It is put into a page by the first request for its stores.
import { outcomeOf } from '../../../shared/values/outcome.js';
import type { Json } from '../../../shared/values/json.js';
import { pageSeed, type ListenersOf } from './pageSeeds.page.js';
import { READER_KEY, StoreReader } from './storeReader.js';

const reader = new StoreReader();

const value = {
  search: (isThorough: boolean, listenersOf: ListenersOf) => reader.search(pageSeed(listenersOf), isThorough),
  ask: (method: 'read' | 'remember' | 'compare', order: string) =>
    outcomeOf('value', order, undefined, () => reader[method](JSON.parse(order) as never) as Json),
};
Object.defineProperty(window, Symbol.for(READER_KEY), { value, configurable: true });
