import { isDeepStrictEqual } from 'node:util';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { isJsonObject, type Json, type JsonObject } from '../../../shared/values/json.js';
import { shrink } from '../../../shared/values/shrink.js';

export interface Change {
  path: string;
  /** Absent for what was added, as `after` is for what was removed. */
  before?: Json;
  after?: Json;
}

/** A value, and the same with its secrets masked. Changes are found in the one and shown from the other. */
interface Side {
  raw: Json;
  shown: Json;
}

type Parts = Map<string, { name: string; side: Side }>;

const MAX_CHANGES = 100;
const MAX_VALUE_BYTES = 2000;
/** How much of a long text's unchanged start is kept before the change. */
const CONTEXT_LENGTH = 40;

/** The smallest parts that differ between two sets of encoded sources, with paths that start at a source's name. */
export function stateChanges(before: Json, after: Json, redactor: Redactor): { changes: Change[]; omitted: number } {
  const changes: Change[] = [];
  let omitted = 0;

  const compare = (path: string[], was: Side | undefined, is: Side | undefined): void => {
    if (was && is) {
      if (was.raw === is.raw) return;
      if (isList(was) && isList(is)) return compareLists(path, was, is);
      const [old, current] = [partsOf(was), partsOf(is)];
      if (old && current && tagOf(was.raw) === tagOf(is.raw)) {
        for (const [key, { name }] of new Map([...old, ...current])) {
          compare([...path, name], old.get(key)?.side, current.get(key)?.side);
        }
        return;
      }
      if (isDeepStrictEqual(was.raw, is.raw)) return;
    }
    if (changes.length < MAX_CHANGES) changes.push({ path: path.join('.'), ...shownValues(was?.shown, is?.shown) });
    else omitted++;
  };

  /** What is the same at both ends is passed over, so one new item is one change wherever it went in. */
  const compareLists = (path: string[], was: ListSide, is: ListSide): void => {
    let [wasEnd, isEnd] = [was.raw.length, is.raw.length];
    let start = 0;
    if (wasEnd !== isEnd) {
      while (start < Math.min(wasEnd, isEnd) && isDeepStrictEqual(was.raw[start], is.raw[start])) start++;
      while (Math.min(wasEnd, isEnd) > start && isDeepStrictEqual(was.raw[wasEnd - 1], is.raw[isEnd - 1])) {
        wasEnd--;
        isEnd--;
      }
    }
    const item = ({ raw, shown }: ListSide, index: number, end: number): Side | undefined =>
      index < end ? { raw: raw[index] as Json, shown: shown[index] as Json } : undefined;
    for (let index = start; index < Math.max(wasEnd, isEnd); index++) {
      compare([...path, String(index)], item(was, index, wasEnd), item(is, index, isEnd));
    }
  };

  const sources = (state: Json): Parts =>
    new Map(Object.entries(state as JsonObject).map(([name, raw]) => [name, { name, side: { raw, shown: raw } }]));
  const [old, current] = [sources(before), sources(after)];
  const masked = (side?: Side): Side | undefined => side && { raw: side.raw, shown: redactor.json(side.raw) };
  for (const name of new Set([...old.keys(), ...current.keys()])) {
    const [was, is] = [old.get(name)?.side, current.get(name)?.side];
    if (!isDeepStrictEqual(was, is)) compare([name], masked(was), masked(is));
  }
  return { changes, omitted };
}

interface ListSide {
  raw: Json[];
  shown: Json[];
}

const isList = (side: Side): side is Side & ListSide => Array.isArray(side.raw) && Array.isArray(side.shown);

const tagOf = (value: Json): Json | undefined => (isJsonObject(value) ? value.$js : undefined);

/** Undefined for what is compared whole: a plain value, or one that is masked whole. */
function partsOf({ raw, shown }: Side): Parts | undefined {
  if (!isJsonObject(raw) || !isJsonObject(shown)) return undefined;
  const pair = (key: Json, name: Json, side: Side): [string, { name: string; side: Side }] => [
    JSON.stringify(key),
    { name: typeof name === 'string' ? name : JSON.stringify(name), side },
  ];
  if (raw.$js === undefined) {
    // Masking keeps the order of keys, but may rewrite them.
    const shownFields = Object.entries(shown);
    return new Map(
      Object.entries(raw).map(([key, value], index) => {
        const [name, shownValue] = shownFields[index] as [string, Json];
        return pair(key, name, { raw: value, shown: shownValue });
      }),
    );
  }
  if (raw.$js !== 'Map') return undefined;
  const shownEntries = shown.value as [Json, Json][];
  const entries = (raw.value as [Json, Json][]).map(([key, value], index) => {
    const [name, shownValue] = shownEntries[index] as [Json, Json];
    return pair(key, name, { raw: value, shown: shownValue });
  });
  const parts = new Map(entries);
  // Two objects that look alike can both be keys.
  return parts.size === entries.length ? parts : undefined;
}

/** A change at the end of a long text, such as a terminal's output, would be lost in the cut. */
function shownValues(before: Json | undefined, after: Json | undefined): Omit<Change, 'path'> {
  let skipped = 0;
  if (
    typeof before === 'string' &&
    typeof after === 'string' &&
    Math.max(before.length, after.length) > MAX_VALUE_BYTES / 2
  ) {
    while (skipped < before.length && before[skipped] === after[skipped]) skipped++;
    skipped = Math.max(0, skipped - CONTEXT_LENGTH);
  }
  const show = (value: Json | undefined): Json | undefined => {
    if (value === undefined) return undefined;
    const rest = skipped > 0 ? `[cut ${skipped} chars]…${(value as string).slice(skipped).toWellFormed()}` : value;
    return shrink(rest, MAX_VALUE_BYTES);
  };
  return { before: show(before), after: show(after) };
}
