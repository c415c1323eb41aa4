// A value one level at a time, so that a walk reads no more of a large one than it needs. It runs in pages too.
import { isJsonObject, type Json } from './json.js';
import { isObject, peek } from './peek.js';
import { tagDate, tagPrimitive } from './tags.js';

export interface Branch {
  kind: 'list' | 'record' | 'Map' | 'Set';
  values: readonly unknown[];
  /** A record has these, and so has a Map, unless an object is among its keys. Its values are then pairs. */
  keys?: readonly unknown[];
}

export type Level =
  | Branch /** `instance` is an object that only its identity tells from another of its class. */
  | { kind: 'leaf'; json: Json; instance?: object };

export type Open = (value: unknown) => Level;

/** A step to a part of a value. `labels` stand beside that part and may name it, as in a header or a pair. */
export interface Step {
  key: string;
  labels: string[];
}

const leaf = (json: Json): Level => ({ kind: 'leaf', json });
const GETTER = Symbol();
const MAX_LABEL_LENGTH = 100;

function mapLevel(pairs: [unknown, unknown][]): Level {
  if (pairs.some(([key]) => isObject(key))) return { kind: 'Map', values: pairs };
  return { kind: 'Map', keys: pairs.map(([key]) => key), values: pairs.map(([, value]) => value) };
}

/** For what `encode` has made. */
export const openEncoded: Open = (value) => {
  if (Array.isArray(value)) return { kind: 'list', values: value };
  if (!isJsonObject(value)) return leaf(value as Json);
  if (value.$js === undefined) return { kind: 'record', keys: Object.keys(value), values: Object.values(value) };
  if (value.$js === 'Map') return mapLevel(value.value as [Json, Json][]);
  return value.$js === 'Set' ? { kind: 'Set', values: value.value as Json[] } : leaf(value);
};

/** For a live value, of which only the plain data counts: an instance is its class's name, and methods are left out. */
export const openPlainData: Open = (value) => {
  if (typeof value === 'string') return leaf(value);
  if (value === GETTER) return leaf({ $js: 'Getter' });
  if (typeof value === 'function') return leaf({ $js: 'Function' });
  if (!isObject(value)) return leaf(tagPrimitive(value));
  try {
    return openObject(value);
  } catch {
    return leaf({ $js: 'Unreadable' });
  }
};

function openObject(object: object): Level {
  if (Array.isArray(object)) return { kind: 'list', values: object };
  const prototype = Object.getPrototypeOf(object) as object | null;
  if (!prototype || Object.hasOwn(prototype, 'isPrototypeOf')) return recordLevel(object);
  if (prototype === Object.getPrototypeOf(new Map())) return mapLevel([...(object as Map<unknown, unknown>)]);
  if (prototype === Object.getPrototypeOf(new Set())) return { kind: 'Set', values: [...(object as Set<unknown>)] };
  if (object instanceof Date) return leaf(tagDate(object));
  // Vue keeps plain data in refs.
  if (peek(object, '__v_isRef') === true && Object.hasOwn(object, '_value'))
    return openPlainData(peek(object, '_rawValue') ?? peek(object, '_value'));
  const name = peek(peek(object, 'constructor'), 'name');
  const className = typeof name === 'string' ? name : '';
  const message = object instanceof Error && peek(object, 'message');
  if (typeof message === 'string') return leaf({ $js: 'Error', name: className, message });
  return { kind: 'leaf', json: { $js: 'Instance', class: className }, instance: object };
}

function recordLevel(record: object): Level {
  // Vue 2 turns each field of plain data into a getter of its own.
  const isObserved = Object.hasOwn(record, '__ob__');
  const keys: string[] = [];
  const values: unknown[] = [];
  for (const key of Object.keys(record)) {
    const { get, value } = Object.getOwnPropertyDescriptor(record, key) ?? {};
    const field: unknown = get ? (isObserved ? Reflect.get(record, key) : GETTER) : value;
    if (typeof field === 'function') continue;
    keys.push(key);
    values.push(field);
  }
  return { kind: 'record', keys, values };
}

export function stepTo({ keys, values }: Branch, index: number): Step {
  const key = String(keys ? keys[index] : index);
  const named = (name: string): unknown => values[keys?.indexOf(name) ?? -1];
  const label = keys ? key === 'value' && (named('name') ?? named('key')) : values[index - 1];
  return { key, labels: typeof label === 'string' && label.length <= MAX_LABEL_LENGTH ? [label] : [] };
}
