// What the feature does where the stores live: in a page, or in main. Its answers are JSON, and are not masked.
import type { Differences } from '../../../shared/values/differences.js';
import { excerpt, follow } from '../../../shared/values/excerpt.js';
import type { Json } from '../../../shared/values/json.js';
import { openPlainData, type Step } from '../../../shared/values/levels.js';
import { FoundStores, freeName } from './foundStores.js';
import { Search } from './search.js';
import { Snapshot } from './snapshot.js';

export const READER_KEY = 'electron-dev-harness.stores';
export const DEFAULT_BYTES = 4000;

/** Tells a search where to start. What is costly to list is only for a thorough one. */
export type Seed = (search: Search, found: FoundStores, isThorough: boolean) => void;

export interface ReadOrder {
  /** The names that the other process's stores have. */
  taken: string[];
  budget: number;
  pick?: string[];
}

export interface Reading {
  names: string[];
  /** Where `pick` has led, and what is there. With no steps, it has each store by its name. */
  steps: Step[];
  json: Json;
}

export class StoreReader {
  private readonly found = new FoundStores();
  private done?: WeakMap<object, true>;
  private readonly snapshots = new Map<string, { snapshot: Snapshot; taken: string[] }>();

  constructor(
    private readonly isProxy?: (value: object) => boolean,
    /** Names that are taken, besides those that an order lists. */
    private readonly reserved: ReadonlySet<string> = new Set(),
  ) {}

  /** One that is not thorough leaves out the functions that an earlier one has seen. */
  search(seed: Seed, isThorough: boolean): Search {
    const isAnew = isThorough || !this.done;
    if (isAnew) this.done = new WeakMap();
    this.found.searches++;
    const search = new Search(this.found, this.done as WeakMap<object, true>, this.isProxy);
    seed(search, this.found, isAnew);
    return search;
  }

  read({ taken, budget, pick }: ReadOrder): Reading {
    const states = this.states(taken);
    const { part, steps, rest } = follow(states, pick ?? [], openPlainData);
    // A pick that has missed shows only what is there instead. One that goes on into a tag is left to the caller.
    const hasMissed = rest.length > 0 && (rest[0] !== 'value' || steps.length === 0);
    return {
      names: Object.keys(states),
      steps,
      json: excerpt(part, hasMissed ? DEFAULT_BYTES : budget, openPlainData),
    };
  }

  remember({ id, taken }: { id: string; taken: string[] }): Pick<Reading, 'names'> {
    const states = this.states(taken);
    this.snapshots.set(id, { snapshot: new Snapshot(states), taken });
    return { names: Object.keys(states) };
  }

  /** Since `remember`, which it forgets. */
  compare(id: string): (Differences & { isPartial: boolean }) | null {
    const remembered = this.snapshots.get(id);
    this.snapshots.delete(id);
    if (!remembered) return null;
    const { snapshot, taken } = remembered;
    return { ...snapshot.differencesTo(this.states(taken)), isPartial: snapshot.isPartial };
  }

  private states(taken: string[]): Record<string, unknown> {
    const states = this.found.states();
    const isElsewhere = (name: string): boolean => taken.includes(name) || this.reserved.has(name);
    const isTaken = { has: (name: string) => isElsewhere(name) || states.has(name) };
    return Object.fromEntries(
      [...states].map(([name, state]) => [isElsewhere(name) ? freeName(name, isTaken) : name, state]),
    );
  }
}
