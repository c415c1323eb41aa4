// One search for stores, in a page or in main. It looks through the objects that it is given, and through the variables
// that their functions have captured. Only the inspector can read those, so it hands out functions and takes back scopes.
//
// A search of the whole heap would miss nothing, but stops the app for a full collection, and finds dead stores too.
import { orUndefined } from '../../../shared/orUndefined.js';
import { isObject, peek } from '../../../shared/values/peek.js';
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
  object: object;
  name: string;
  depth: number;
  /** Whether its functions are worth a look, and how soon. */
  rank?: number;
}

export const rankOf = <Rank>(name: string, otherwise: Rank): number | Rank =>
  LIKE_A_STORE.test(name) ? RANK.namedLikeStore : otherwise;

const textOf = (callable: object): string => Function.prototype.toString.call(callable);
const isNative = (callable: object): boolean => textOf(callable).endsWith('[native code] }');

export class Search {
  private readonly visited = new Set<unknown>();
  private readonly queued = new Set<object>();
  private readonly waiting: { callable: object; isNeeded?: () => boolean }[][] = Object.keys(RANK).map(() => []);
  private readonly alike = new Map<string, number>();
  private readonly visits: Visit[] = [];
  private opened = 0;
  private others = 0;
  private cost = 0;

  constructor(
    private readonly found: FoundStores,
    /** The functions that earlier searches have dealt with. This one adds its own when it ends. */
    private readonly done: WeakMap<object, true>,
    private readonly isProxy: (value: object) => boolean = () => false,
  ) {}

  lookAt(value: unknown, name = '', rank?: number): void {
    this.meet(value, name, 0, rank);
    this.walk();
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
    for (const { object } of scopes) this.meetVariablesOf(object as Record<string, unknown>);
    this.walk();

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
    const text = textOf(callable);
    // Bound functions all have one text.
    const count = isNative(callable) ? 1 : (this.alike.get(text) ?? 0) + 1;
    this.alike.set(text, count);
    return count;
  }

  private meetVariablesOf(scope: Record<string, unknown>): void {
    const names = Object.keys(scope);
    this.cost += names.length;
    const rank = names.length > MAX_MEMBERS ? undefined : RANK.other;
    // One that has yet to be initialised throws.
    for (const name of names)
      this.meet(
        orUndefined(() => scope[name]),
        name,
        0,
        rank,
      );
  }

  /** Most of what is met is no object, or has been met before: functions share their outer scopes. */
  private meet(value: unknown, name: string, depth: number, rank?: number): void {
    const mayHoldStore = isObject(value) || typeof value === 'function';
    if (mayHoldStore && !this.visited.has(value)) this.visits.push({ object: value, name, depth, rank });
  }

  /** Breadth first, so that a bundle's libraries do not use up the limit. */
  private walk(): void {
    for (const visit of this.visits) {
      try {
        this.visit(visit);
      } catch {
        // A revoked Proxy, or the window of another site.
      }
    }
    this.visits.length = 0;
  }

  private visit({ object, name, depth, rank: givenRank }: Visit): void {
    if (this.visited.has(object) || this.isProxy(object) || this.isProxy(Object.getPrototypeOf(object) as object))
      return;
    // A function behind a Proxy looks native too, and to list its keys could run the app's code.
    if (typeof object === 'function' && isNative(object)) return;
    const adapter = adapterFor(object);
    // A store is never `visited`, since each variable that holds it may have a better name.
    if (adapter) {
      this.found.add(adapter, object, name);
      return this.lookInto(adapter.actionOf?.(object as never), RANK.usesStore);
    }
    if (depth > 0 && this.visited.size > MAX_OBJECTS) return;
    this.visited.add(object);
    if (depth < MAX_DEPTH) forEachMember(object, (member, key) => this.meet(member, key, depth + 1));
    const rank = rankOf(name, givenRank);
    if (rank === undefined || (rank === RANK.other && this.others >= MAX_OTHERS)) return;
    this.lookInto(typeof object === 'function' ? object : firstFunctionOf(object), rank);
  }
}

function forEachMember(object: object, use: (member: unknown, key: string) => void): void {
  if (ArrayBuffer.isView(object) || (Array.isArray(object) && object.length > MAX_MEMBERS)) return;
  if (object instanceof Map) {
    const size = Reflect.get(Object.getPrototypeOf(new Map()), 'size', object) as number;
    if (size > MAX_MEMBERS) return;
    return new Map().forEach.call(object, (member, key) => use(member, typeof key === 'string' ? key : ''));
  }
  const keys = Object.keys(object);
  if (keys.length > MAX_MEMBERS) return;
  // Frameworks keep their own books under two underscores.
  for (const key of keys) if (!key.startsWith('__')) use(Object.getOwnPropertyDescriptor(object, key)?.value, key);
}

/** One stands for all, as they come from one module. That includes the getters by which a bundler exports. */
function firstFunctionOf(object: object): unknown {
  if (ArrayBuffer.isView(object) || Array.isArray(object)) return undefined;
  const isWritten = (member: unknown): boolean => typeof member === 'function' && !isNative(member);
  for (const key of Object.keys(object).slice(0, MAX_MEMBERS)) {
    const field = Object.getOwnPropertyDescriptor(object, key);
    const member: unknown = field?.get ?? field?.value;
    if (isWritten(member)) return member;
  }
  return [peek(object, 'constructor')].find(isWritten);
}
