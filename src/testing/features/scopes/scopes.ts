import { z } from 'zod';
import { nearest, unknownName } from '../../../shared/nearest.js';
import { clip, unlessEmpty, type Json } from '../../../shared/values/json.js';
import { bytesOf, shrinkValues } from '../../../shared/values/shrink.js';
import type { SendCommand } from '../../core/pages/commands.js';
import type { Context } from '../../core/routing/route.js';
import { capturedBy, previewsOf, type Remote } from './captured.js';
import { modulesLast } from './modules.js';
import { ranked, RANKS, type Ranked } from './ranking.js';
import { heldVariables } from './sourceNames.js';

export const closureScope = z.object({
  type: z.string(),
  // The function that it belongs to, where it has a name.
  name: z.string().optional(),
  variables: z.record(z.string(), z.custom<Json>()),
  // Variables for which there is no room, by name.
  omitted: z.string().array().optional(),
  // How many more there are, for whose names there is no room either.
  more: z.number().optional(),
});
export type Scope = z.output<typeof closureScope>;

const DEFAULT_BYTES = 6000;
/** For the envelope and its hint. */
const RESERVED_BYTES = 400;
const BYTES_OF_A_SCOPE = 70;
const SHARE_OF_NAMES = 0.12;
const LEAST_OF_A_VALUE = 100;
const VALUE_BUDGET = 2000;
const ONE_VALUE_BUDGET = 1_000_000;

type Read = (variables: Ranked[], budget: number) => Promise<Json[]>;

/** The variables that a function has captured, innermost first. With `only`, that one variable, at length. */
export async function readScopes(send: SendCommand, fn: Remote, context: Context, only?: string): Promise<Scope[]> {
  const { text, location, scopes } = await capturedBy(send, fn);
  const page = context.pages.all().find(({ devtools }) => devtools.send === send);
  const names = scopes.map(({ variables }) => new Set(variables.map(({ name }) => name)));
  const all = await ranked(text, scopes, await heldVariables(context, page, { text, location }, names));
  const read: Read = async (variables, budget) => {
    const values = await previewsOf(
      send,
      fn,
      variables.map(({ value }) => value),
      budget,
    );
    return variables.map(({ name }, index) => context.redactor.field(name, values[index] as Json));
  };

  const wanted = only === undefined ? all : variablesNamed(only, all);
  const headings = scopes.reduce((sum, { name = '' }) => sum + BYTES_OF_A_SCOPE + name.length, 0);
  const bytes = (context.askedBytes ?? DEFAULT_BYTES) - RESERVED_BYTES - headings;
  const { values, listed } =
    only === undefined
      ? await fitting(all, read, bytes, context.askedBytes !== undefined)
      : { values: zip(wanted, await read(wanted, ONE_VALUE_BUDGET)), listed: [] };

  return scopes.flatMap(({ type, name }, depth) => {
    const isHere = (variable: Ranked): boolean => variable.depth === depth;
    const shown = [...values].filter(([variable]) => isHere(variable));
    const omitted = listed.filter(isHere).map((variable) => variable.name);
    const count = wanted.filter(isHere).length;
    if (count === 0) return [];
    const variables = Object.fromEntries(shown.map(([variable, value]) => [variable.name, value]));
    return {
      type,
      name,
      variables,
      omitted: unlessEmpty(omitted),
      more: count - shown.length - omitted.length || undefined,
    };
  });
}

const zip = (variables: Ranked[], values: Json[]): Map<Ranked, Json> =>
  new Map(variables.map((variable, index) => [variable, values[index] as Json]));

/** Each rank shares what those before it have left. Then come the names of the rest. */
async function fitting(
  all: Ranked[],
  read: Read,
  bytes: number,
  showsFar: boolean,
): Promise<{ values: Map<Ranked, Json>; listed: Ranked[] }> {
  const values = new Map<Ranked, Json>();
  let forNames = Math.floor(bytes * SHARE_OF_NAMES);
  let left = bytes - forNames;
  for (const rank of RANKS.filter((each) => showsFar || each !== 'far')) {
    let room = left;
    const some = all.filter((each) => each.rank === rank && (room -= bytesOf(each.name) + LEAST_OF_A_VALUE) >= 0);
    if (some.length === 0) continue;
    const previews = modulesLast(zip(some, await read(some, VALUE_BUDGET)));
    // Scopes may share a name.
    const keyed = Object.fromEntries(previews.map(([{ depth, name }, value]) => [`${depth}:${name}`, value]));
    const shrunk = shrinkValues(keyed, left);
    left -= bytesOf(shrunk);
    for (const [index, value] of Object.values(shrunk).entries()) values.set(previews[index]?.[0] as Ranked, value);
  }
  return { values, listed: all.filter((each) => !values.has(each) && (forNames -= bytesOf(each.name) + 1) >= 0) };
}

function variablesNamed(only: string, all: Ranked[]): Ranked[] {
  const bySource = all.filter(({ name }) => name === only);
  const found = bySource.length > 0 ? bySource : all.filter(({ built }) => built === only);
  if (found.length > 0) return found;
  const names = all.map(({ name }) => name);
  throw unknownName(
    'unknown-variable',
    `The function has captured no "${clip(only, 200)}".`,
    nearest(only, names),
    'Leave out name to see them all.',
  );
}
