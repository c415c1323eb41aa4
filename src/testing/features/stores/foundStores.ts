// The stores that searches have found in one page, or in main, and their names.
import { messageOf } from '../../../ipc/envelope.js';
import { openPlainData, type Branch } from '../../../shared/values/levels.js';
import { peek } from '../../../shared/values/peek.js';
import type { Adapter } from './adapters.js';

interface Found {
  adapter: Adapter;
  /** A store that the app has dropped must not live on here. */
  store: WeakRef<object>;
  variable?: string;
  /** A Zustand hook's name is the one that its author uses. */
  isNamedByHook?: boolean;
  /** The number of the search that first met it. */
  search: number;
}

type Alive = Omit<Found, 'store'> & { store: object };

/** What a library, a bundler or a minifier calls a store, or what every app does. */
const SAYS_NOTHING =
  /^(?:.{0,3}|\d+|__.*|[$_]*(?:store|api|default|value|current|instance|exports|state|this|self|useBoundStore)\d*)$/i;
const MAX_STORES = 200;

export class FoundStores {
  /** The `subscribe` functions that mounted components listen to. */
  inUse = new WeakSet<object>();
  searches = 0;
  private readonly found = new Map<unknown, Found>();
  private readonly keys = new WeakMap<object, symbol>();

  add(adapter: Adapter, store: object, name = ''): void {
    const identity = adapter.identityOf?.(store as never) ?? store;
    const key = typeof identity === 'string' ? identity : this.keyOf(identity as object);
    if (this.found.size >= MAX_STORES && !this.found.has(key)) return;
    const found = this.found.get(key) ?? { adapter, store: new WeakRef(store), search: this.searches };
    this.found.set(key, found);
    const variable = name.replace(/\$\d+$/, '');
    const isHook = typeof store === 'function';
    const isBetter = !found.variable || (isHook && !found.isNamedByHook);
    if (!found.store.deref()) found.store = new WeakRef(store);
    if (isBetter && !SAYS_NOTHING.test(variable)) Object.assign(found, { variable, isNamedByHook: isHook });
  }

  hasOneWith(subscribe: unknown): boolean {
    return this.alive().some(({ store, variable }) => variable && peek(store, 'subscribe') === subscribe);
  }

  /** Each state as it is now, by name. */
  states(): Map<string, unknown> {
    const all = this.alive();
    const current = all.filter((one, index) => !all.some((other, at) => this.replaces(other, one, at < index)));
    const states = new Map<string, unknown>();
    for (const { adapter, store, variable } of current) {
      for (const [name, state] of statesOf(adapter, store, variable)) states.set(freeName(name, states), state);
    }
    return states;
  }

  /** After a hot update, the module that was replaced still holds its store. A search meets the new one first. */
  private replaces(newer: Alive, older: Alive, wasMetFirst: boolean): boolean {
    if (!newer.isNamedByHook || !older.isNamedByHook || newer.variable !== older.variable) return false;
    const [isUsed, isOlderUsed] = [newer, older].map(({ store }) => this.inUse.has(peek(store, 'subscribe') as object));
    if (isOlderUsed) return false;
    const isLater = newer.search === older.search ? wasMetFirst : newer.search > older.search;
    // Two modules may each have a hook of this name.
    const [keys = [], olderKeys = []] = [newer, older].map(({ adapter, store }) =>
      Object.keys(Object(statesOf(adapter, store)[0]?.[1])),
    );
    return (isUsed || isLater) && olderKeys.filter((key) => keys.includes(key)).length * 2 >= olderKeys.length;
  }

  private alive(): Alive[] {
    return [...this.found].flatMap(([key, found]) => {
      const store = found.store.deref();
      if (!store) this.found.delete(key);
      return store ? { ...found, store } : [];
    });
  }

  private keyOf(identity: object): symbol {
    if (!this.keys.has(identity)) this.keys.set(identity, Symbol());
    return this.keys.get(identity) as symbol;
  }
}

function statesOf(adapter: Adapter, store: object, variable?: string): [string, unknown][] {
  try {
    const { keys = [], values } = openPlainData(adapter.read(store as never, variable)) as Branch;
    return keys.map((name, index) => [name as string, values[index]]);
  } catch (error) {
    return [[variable ?? adapter.kind, new Error(messageOf(error))]];
  }
}

export function freeName(name: string, taken: { has(name: string): boolean }): string {
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name}-${count}`;
  return free;
}
