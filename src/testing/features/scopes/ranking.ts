// Puts a closure's variables in the order in which they help.
import { shapeOf } from '../signatures/readHandler.js';
import type { CapturedScope, Remote } from './captured.js';
import type { HeldVariable } from './sourceNames.js';

/** Named by the function, named by a function that it names, near it, or from elsewhere in a bundle. */
export const RANKS = ['named', 'reached', 'near', 'far'] as const;

export interface Ranked {
  /** The source's, where the map tells it. */
  name: string;
  built: string;
  depth: number;
  value?: Remote;
  rank: (typeof RANKS)[number];
}

/** A scope with more is a bundle's, which holds all of its modules. */
const MAX_OF_A_MODULE = 60;
const MAX_CALLEES_READ = 20;

const isFunction = ({ value }: Ranked): boolean => value?.type === 'function';
const namesIn = async (text = ''): Promise<string[]> => (await shapeOf(text))?.freeNames ?? [];

/** Within a rank data comes first, since there is no other way to see it. */
export async function ranked(text: string, scopes: CapturedScope[], held: HeldVariable[]): Promise<Ranked[]> {
  const all = scopes.flatMap(({ variables }, depth) => {
    const own = held.filter((variable) => variable.depth === depth && !variable.member);
    const sourceNames = new Map(own.map(({ built, name }) => [built, name]));
    const taken = new Set(sourceNames.values());
    return variables.map(({ name: built, value }): Ranked => {
      const name = sourceNames.get(built) ?? (taken.has(built) ? `${built} (built)` : built);
      const isNear = sourceNames.has(built) || variables.length <= MAX_OF_A_MODULE;
      return { name, built, depth, value, rank: isNear ? 'near' : 'far' };
    });
  });
  const byBuiltName = Map.groupBy(all, ({ built }) => built);
  const seenFrom = (from: number, names: string[]): Ranked[] =>
    names.flatMap((name) => byBuiltName.get(name)?.find(({ depth }) => depth >= from) ?? []);

  const named = seenFrom(0, await namesIn(text));
  const callees = named.filter(isFunction).slice(0, MAX_CALLEES_READ);
  const lists = callees.map(async ({ depth, value }) => seenFrom(depth, await namesIn(value?.description)));
  const reached = (await Promise.all(lists)).flat();
  for (const variable of reached) variable.rank = 'reached';
  for (const variable of named) variable.rank = 'named';
  return [...new Set([...named, ...reached, ...all])].sort(
    (a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank) || Number(isFunction(a)) - Number(isFunction(b)),
  );
}
