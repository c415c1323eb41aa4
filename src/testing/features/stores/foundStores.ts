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
}

/** What a library, a bundler or a minifier calls a store, or what every app does. */
const SAYS_NOTHING =
  /^(?:.{0,3}|\d+|__.*|[$_]*(?:store|api|default|value|current|instance|exports|state|this|self|useBoundStore)\d*)$/i;
const MAX_STORES = 200;

export class FoundStores {
  /** The `subscribe` functions that mounted components listen to. */
  inUse = new WeakMap<object, number>();
  private readonly found = new Map<unknown, Found>();
  private readonly keys = new WeakMap<object, symbol>();

  add(adapter: Adapter, store: object, name = ''): void {
    const identity = adapter.identityOf?.(store as never) ?? store;
    const key = typeof identity === 'string' ? identity : this.keyOf(identity as object);
    if (this.found.size >= MAX_STORES && !this.found.has(key)) return;
    const found = this.found.get(key) ?? { adapter, store: new WeakRef(store) };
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
    const isInUse = ({ store }: { store: object }): boolean => this.inUse.has(peek(store, 'subscribe') as object);
    // After a hot update, the module that was replaced still holds its store.
    const namesInUse = all.filter(isInUse).map(({ variable }) => variable);
    const current = all.filter((one) => isInUse(one) || !one.variable || !namesInUse.includes(one.variable));
    const states = new Map<string, unknown>();
    for (const { adapter, store, variable } of current) {
      for (const [name, state] of statesOf(adapter, store, variable)) states.set(freeName(name, states), state);
    }
    return states;
  }

  private alive(): (Omit<Found, 'store'> & { store: object })[] {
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
