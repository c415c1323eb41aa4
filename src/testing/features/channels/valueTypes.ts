// The types of values, in TypeScript's words. Nothing here keeps a value.
import { types } from 'node:util';

/** A union. `undefined` among its names makes a field or an argument optional. */
export interface Type {
  /** Primitives, and classes such as `Date`. */
  readonly names: readonly string[];
  readonly fields?: ReadonlyMap<string, Type>;
  /** Of an object whose keys are data. */
  readonly record?: Type;
  readonly array?: Type;
  readonly set?: Type;
  readonly mapKey?: Type;
  readonly mapValue?: Type;
}

const PARTS = ['record', 'array', 'set', 'mapKey', 'mapValue'] as const;

const MAX_ARGUMENTS = 10;
const MAX_FIELDS = 30;
const MAX_DEPTH = 4;
const MAX_VALUES_READ = 100;
const ITEMS_READ = 4;
/** Any other key, such as a path, an address or an id, is data. */
const FIELD_NAME = /^[\p{L}_$]{1,40}(?:(?<=\p{L})\d{1,3}[\p{L}_]{0,20})?$/u;

const NOTHING: Type = { names: [] };
const interned = new Map<string, Type>();

function named(name: string): Type {
  if (!interned.has(name)) interned.set(name, { names: [name] });
  return interned.get(name) as Type;
}

/** Reads a bounded part of the arguments, and runs none of their getters. `keysListed` tells what that cost. */
export function typesOf(args: unknown[]): { types: Type[]; keysListed: number } {
  let valuesLeft = MAX_VALUES_READ;
  let keysListed = 0;

  const union = (values: unknown[], depth: number): Type =>
    values.reduce<Type>((type, value) => (valuesLeft > 0 ? merge(type, typeOf(value, depth)) : type), NOTHING);

  const typeOf = (value: unknown, depth: number): Type => {
    valuesLeft--;
    if (typeof value !== 'object' || value === null) return named(value === null ? 'null' : typeof value);
    const className = classNameOf(value);
    if (className) return named(className);
    const items = (iterable: Iterable<unknown>): Type =>
      depth < MAX_DEPTH ? union(firstOf(iterable), depth + 1) : NOTHING;
    if (Array.isArray(value)) return { names: [], array: items(dataIn(value, Array.prototype.keys.call(value))) };
    if (types.isSet(value)) return { names: [], set: items(value) };
    if (types.isMap(value)) return { names: [], mapKey: items(value.keys()), mapValue: items(value.values()) };
    if (depth >= MAX_DEPTH || valuesLeft <= 0) return named('object');

    const keys = Object.keys(value);
    keysListed += keys.length;
    if (keys.length > MAX_FIELDS || !keys.every((key) => FIELD_NAME.test(key)))
      return { names: [], record: items(dataIn(value, keys)) };
    const fields = new Map<string, Type>();
    for (const key of keys) {
      const field = Object.getOwnPropertyDescriptor(value, key);
      fields.set(key, field?.get ? NOTHING : typeOf(field?.value, depth + 1));
    }
    return { names: [], fields };
  };

  const found = args.slice(0, MAX_ARGUMENTS).map((arg) => typeOf(arg, 0));
  return { types: found, keysListed };
}

function classNameOf(value: object): string | undefined {
  if (types.isProxy(value)) return 'object';
  if (types.isDate(value)) return 'Date';
  if (types.isRegExp(value)) return 'RegExp';
  if (types.isNativeError(value)) return 'Error';
  const isBinary = types.isAnyArrayBuffer(value) || ArrayBuffer.isView(value);
  return isBinary ? (value as Uint8Array)[Symbol.toStringTag] : undefined;
}

function firstOf(iterable: Iterable<unknown>): unknown[] {
  const first: unknown[] = [];
  for (const item of iterable) if (first.push(item) === ITEMS_READ) break;
  return first;
}

function dataIn(holder: object, keys: Iterable<PropertyKey>): unknown[] {
  return firstOf(keys)
    .map((key) => Object.getOwnPropertyDescriptor(holder, key as PropertyKey))
    .flatMap((field) => (field && !field.get ? [field.value] : []));
}

/** Returns `known` itself if `seen` adds nothing to it. */
function merge(known: Type, seen: Type): Type {
  if (known === seen || seen === NOTHING) return known;
  if (known === NOTHING) return seen;
  const merged: { -readonly [Key in keyof Type]: Type[Key] } = { ...known };
  const newNames = seen.names.filter((name) => !known.names.includes(name));
  if (newNames.length > 0) merged.names = [...known.names, ...newNames];
  for (const part of PARTS) {
    if (seen[part]) merged[part] = merge(known[part] ?? NOTHING, seen[part]);
  }
  if (seen.fields) merged.fields = known.fields ? mergeFields(known.fields, seen.fields) : seen.fields;
  // Names that keep changing, or that stand in the same place as data, are data too.
  if (merged.fields && (merged.record || merged.fields.size > MAX_FIELDS)) {
    merged.record = [...merged.fields.values()].map(withoutUndefined).reduce(merge, merged.record ?? NOTHING);
    merged.fields = undefined;
  }
  return (['names', 'fields', ...PARTS] as const).every((key) => merged[key] === known[key]) ? known : merged;
}

function mergeFields<Key>(known: ReadonlyMap<Key, Type>, seen: ReadonlyMap<Key, Type>): ReadonlyMap<Key, Type> {
  const absent = named('undefined');
  let changed: Map<Key, Type> | undefined;
  for (const key of [...known.keys(), ...[...seen.keys()].filter((name) => !known.has(name))]) {
    const merged = merge(known.get(key) ?? absent, seen.get(key) ?? absent);
    if (merged !== known.get(key)) (changed ??= new Map(known)).set(key, merged);
  }
  return changed ?? known;
}

/** Returns `known` itself if `seen` adds nothing to it. */
export function mergeArguments(known: Type[], seen: Type[]): Type[] {
  const absent = named('undefined');
  const merged = (known.length < seen.length ? seen : known).map((_, index) =>
    merge(known[index] ?? absent, seen[index] ?? absent),
  );
  return merged.every((type, index) => type === known[index]) ? known : merged;
}

const mayBeAbsent = (type: Type): boolean => type.names.includes('undefined');

function withoutUndefined(type: Type): Type {
  return mayBeAbsent(type) ? { ...type, names: type.names.filter((name) => name !== 'undefined') } : type;
}

function choicesIn({ names, fields, record, array, set, mapKey, mapValue }: Type): string[] {
  const isNullish = (name: string): boolean => name === 'null' || name === 'undefined';
  return [
    ...names.filter((name) => !isNullish(name)),
    fields && (fields.size > 0 ? `{ ${Array.from(fields, writeField).join(', ')} }` : '{}'),
    record && `Record<string, ${write(record)}>`,
    array && `${writeAsOne(array)}[]`,
    set && `Set<${write(set)}>`,
    mapKey && mapValue && `Map<${write(mapKey)}, ${write(mapValue)}>`,
    ...names.filter(isNullish).sort(),
  ].filter((choice) => choice !== undefined);
}

const write = (type: Type): string => choicesIn(type).join(' | ') || 'unknown';

const writeAsOne = (type: Type): string => (choicesIn(type).length > 1 ? `(${write(type)})` : write(type));

const writeField = ([name, type]: [string, Type]): string =>
  `${name}${mayBeAbsent(type) ? '?' : ''}: ${write(withoutUndefined(type))}`;

/** As a tuple, such as `[string, { force?: boolean }?]`. */
export function writeArguments(args: Type[]): string {
  const required = args.findLastIndex((type) => !mayBeAbsent(type)) + 1;
  const written = args.map((type, index) =>
    index < required ? write(type) : `${writeAsOne(withoutUndefined(type))}?`,
  );
  return `[${written.join(', ')}]`;
}
