// One search for stores, in a page or in main. It looks through the objects that it is given, and through the variables
// that their functions have captured. Only the inspector can read those, so it hands out functions and takes back scopes.
//
// A search of the whole heap would miss nothing, but stops the app for a full collection, and finds dead stores too.
import { peek } from '../../../shared/values/peek.js';
import { adapterFor } from './adapters.js';
import type { FoundStores } from './foundStores.js';

/** An item of a function's `[[Scopes]]`. */
export interface InspectedScope {
  description: string;
  object: object;
}

/** The order in which functions are looked into. */
export const RANK = { usesStore: 0, namedLikeStore: 1, entryPoint: 2, other: 3 };

const LIKE_A_STORE = /^use[A-Z]|store|config|setting|pref/i;
const MAX_DEPTH = 3;
const MAX_OBJECTS = 30_000;
/** Beyond this, an object is a table of data, and a scope is a bundle's, whose functions all share it. */
const MAX_MEMBERS = 200;
/** The inspector copies each variable of a function's scopes, and a round trip takes as long as this many copies. */
const VARIABLES_A_FUNCTION = 300;
const MAX_VARIABLES = 40_000;
/** However large their scopes, so that more than one chunk of a bundle is seen. */
const MIN_FUNCTIONS = 12;
/** Of those that nothing speaks for. They lead on to the libraries, and never run out. */
const MAX_OTHERS = 24;
/** Of entry points with the same text, which one loop or one wrapper has made. */
const MAX_ALIKE = 8;
const FIRST_BATCH = 4;

interface Visit {
  value: unknown;
  name?: string;
  depth: number;
  /** Whether its functions are worth a look, and how soon. */
  rank?: number;
}

export const rankOf = <Rank>(name: string, otherwise: Rank): number | Rank =>
  LIKE_A_STORE.test(name) ? RANK.namedLikeStore : otherwise;

const isNative = (value: object): boolean => Function.prototype.toString.call(value).endsWith('[native code] }');

export class Search {
  private readonly visited = new Set<unknown>();
  private readonly queued = new Set<object>();
  private readonly waiting: { callable: object; isNeeded?: () => boolean }[][] = Object.keys(RANK).map(() => []);
  private readonly alike = new Map<string, number>();
  private opened = 0;
  private others = 0;
  private cost = 0;

  constructor(
    private readonly found: FoundStores,
    /** The functions that earlier searches have dealt with. This one adds its own when it ends. */
    private readonly done: WeakMap<object, true>,
    private readonly isProxy: (value: object) => boolean = () => false,
  ) {}

  lookAt(value: unknown, name?: string, rank?: number): void {
    this.walk([{ value, name, depth: 0, rank }]);
  }

  lookInto(callable: unknown, rank: number, isNeeded?: () => boolean): void {
    if (typeof callable !== 'function' || this.done.has(callable) || this.queued.has(callable)) return;
    if (rank === RANK.other && ++this.others > MAX_OTHERS) return;
    this.queued.add(callable);
    if (rank === RANK.entryPoint && this.countAlike(callable) > MAX_ALIKE) return;
    this.waiting[rank]?.push({ callable, isNeeded });
  }

  /** Takes the scopes of the last batch, and what its bound functions are bound to. The next batch is empty at the end. */
  next(scopeLists: InspectedScope[][] = [], bound: unknown[] = []): object[] {
    for (const value of bound) this.lookAt(value, undefined, RANK.namedLikeStore);
    // Those two are objects of the app's, which may have getters. V8 has copied the others.
    const scopes = scopeLists.flat().filter(({ description }) => !/^(?:Global|With)/.test(description));
    this.walk(scopes.flatMap(({ object }) => this.variablesOf(object)));

    const affordable = this.opened ? Math.floor(((MAX_VARIABLES - this.cost) * this.opened) / this.cost) : 0;
    const size = Math.min(Math.max(affordable, MIN_FUNCTIONS - this.opened), Math.max(FIRST_BATCH, 2 * this.opened));
    const batch: object[] = [];
    for (const queue of this.waiting) {
      while (batch.length < size && queue.length > 0) {
        const { callable, isNeeded } = queue.shift() as (typeof queue)[number];
        if (isNeeded?.() ?? true) batch.push(callable);
      }
    }
    this.opened += batch.length;
    this.cost += batch.length * VARIABLES_A_FUNCTION;
    if (batch.length === 0) for (const callable of this.queued) this.done.set(callable, true);
    return batch;
  }

  private countAlike(callable: object): number {
    const text = Function.prototype.toString.call(callable);
    // Bound functions all have one text.
    const count = isNative(callable) ? 1 : (this.alike.get(text) ?? 0) + 1;
    this.alike.set(text, count);
    return count;
  }

  private variablesOf(scope: object): Visit[] {
    const variables = Object.entries(scope);
    this.cost += variables.length;
    const rank = variables.length > MAX_MEMBERS ? undefined : RANK.other;
    return variables.map(([name, value]) => ({ value, name, depth: 0, rank }));
  }

  /** Breadth first, so that a bundle's libraries do not use up the limit. */
  private walk(visits: Visit[]): void {
    for (const visit of visits) {
      if (Object(visit.value) !== visit.value || this.isProxy(visit.value as object)) continue;
      try {
        visits.push(...this.visit(visit));
      } catch {
        // A revoked Proxy, or the window of another site.
      }
    }
  }

  private visit({ value, name = '', depth, rank: givenRank }: Visit): Visit[] {
    const object = value as object;
    if (this.isProxy(Object.getPrototypeOf(object) as object)) return [];
    // A function behind a Proxy looks native too, and to list its keys could run the app's code.
    if (typeof object === 'function' && isNative(object)) return [];
    const adapter = adapterFor(object);
    if (adapter) {
      this.found.add(adapter, object, name);
      this.lookInto(adapter.actionOf?.(object as never), RANK.usesStore);
      return [];
    }
    if (this.visited.has(object) || (depth > 0 && this.visited.size > MAX_OBJECTS)) return [];
    this.visited.add(object);
    const members = depth < MAX_DEPTH ? membersOf(object) : [];
    const rank = rankOf(name, givenRank);
    if (rank !== undefined) this.lookInto(typeof object === 'function' ? object : firstFunctionOf(object), rank);
    return members.map(([key, member]) => ({ value: member, name: key, depth: depth + 1 }));
  }
}

function membersOf(object: object): [string, unknown][] {
  if (ArrayBuffer.isView(object) || (Array.isArray(object) && object.length > MAX_MEMBERS)) return [];
  if (object instanceof Map) {
    const size = Reflect.get(Object.getPrototypeOf(new Map()), 'size', object) as number;
    const entries = size > MAX_MEMBERS ? [] : [...new Map().entries.call(object)];
    return entries.map(([key, member]) => [typeof key === 'string' ? key : '', member]);
  }
  const keys = Object.keys(object);
  // Frameworks keep their own books under two underscores.
  const own = keys.length > MAX_MEMBERS ? [] : keys.filter((key) => !key.startsWith('__'));
  return own.map((key) => [key, peek(object, key)]);
}

/** One stands for all, as they come from one module. That includes the getters by which a bundler exports. */
function firstFunctionOf(object: object): unknown {
  if (ArrayBuffer.isView(object) || Array.isArray(object)) return undefined;
  const own = Object.keys(object)
    .slice(0, MAX_MEMBERS)
    .map((key) => Object.getOwnPropertyDescriptor(object, key))
    .map((field) => field?.get ?? (field?.value as unknown));
  return [...own, peek(object, 'constructor')].find((member) => typeof member === 'function' && !isNative(member));
}
