import { messageOf } from '../../ipc/envelope.js';
import { MAX_DEPTH, TOO_DEEP } from '../limits.js';
import { BINARY_TAGS, fromBase64 } from './binary.js';
import { clip, isJsonObject, LimitError, setOwn, type Json, type JsonObject } from './json.js';
import { ERROR_KEYS } from './preview.js';

/** A `$js` tag that is unknown, or whose value has the wrong form. */
export class TagError extends Error {
  /** Set if it is the tag itself that cannot be sent. */
  unknownTag?: string;
}

type Inner = (json: Json) => unknown;

interface Tag {
  /** The fields beside `$js`, as an example that is shown when they are wrong. */
  example: JsonObject;
  takesOthers?: true;
  decode(tagged: JsonObject, inner: Inner): unknown;
}

const ERROR_CLASSES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const ISO_DATE = /^((?:[+-]\d{2})?\d{4}-\d{2}-(\d{2}))(?:[T ][\d:.]+(?:Z|[+-]\d{2}:?\d{2})?)?$/;

const constant = (value: unknown): Tag => ({ example: {}, decode: () => value });

const TAGS: Record<string, Tag> = Object.fromEntries<Tag>([
  ['undefined', constant(undefined)],
  ['NaN', constant(NaN)],
  ['Infinity', constant(Infinity)],
  ['-Infinity', constant(-Infinity)],
  ['-0', constant(-0)],
  ['BigInt', { example: { value: '123' }, decode: ({ value }) => BigInt(text(value, /^-?\d+$/)) }],
  ['Date', { example: { value: '2030-01-31T12:00:00Z' }, decode: ({ value }) => decodeDate(text(value)) }],
  ['RegExp', { example: { value: '/a+/i' }, decode: ({ value }) => decodeRegExp(text(value, /^\/.*\/[a-z]*$/s)) }],
  ['Set', { example: { value: [1, 2] }, decode: ({ value }, inner) => new (builtIn('Set'))(list(value).map(inner)) }],
  ['Map', { example: { value: [['key', 1]] }, decode: ({ value }, inner) => decodeMap(list(value), inner) }],
  ['Boxed', { example: { value: 1 }, decode: ({ value }, inner) => Object(inner(value as Json)) }],
  ['Object', { example: { value: { $js: 'your own key' } }, decode: ({ value }, inner) => decodeRecord(value, inner) }],
  ['Error', { example: { message: 'text' }, takesOthers: true, decode: decodeError }],
  ...BINARY_TAGS.map((tag): [string, Tag] => [
    tag,
    { example: { value: 'AAAAAAAAAAA=' }, decode: ({ value }) => fromBase64(tag, text(value)) },
  ]),
]);

/** The reverse of `encode`, for all but previews. Throws a TagError or a LimitError. */
export function decode(json: Json, depth = 0): unknown {
  if (typeof json !== 'object' || json === null) return json;
  if (depth > MAX_DEPTH) throw new LimitError(TOO_DEEP);

  const inner: Inner = (child) => decode(child, depth + 1);
  const decodeObject = Object.hasOwn(json, '$js') ? decodeTagged : decodeRecord;
  const value = Array.isArray(json) ? json.map(inner) : decodeObject(json, inner);
  // A tag such as NaN is an object in JSON, but adds no level.
  if (depth === MAX_DEPTH && typeof value === 'object') throw new LimitError(TOO_DEEP);
  return value;
}

/** For a reply. Previews, and values that were cut, stay as they came. */
export function restore(json: Json): unknown {
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) return json.map(restore);
  try {
    return Object.hasOwn(json, '$js') ? decodeTagged(json, restore) : decodeRecord(json, restore);
  } catch {
    return decodeRecord(json, restore);
  }
}

function decodeTagged(tagged: JsonObject, inner: Inner): unknown {
  const { $js: name, ...fields } = tagged;
  const tag = typeof name === 'string' && Object.hasOwn(TAGS, name) && TAGS[name];
  if (!tag) {
    const known = Object.keys(TAGS)
      .filter((key) => !BINARY_TAGS.includes(key))
      .join(', ');
    const shown = clip(JSON.stringify(name), 80);
    const error = new TagError(
      `${shown} is not a $js tag that can be sent. The tags are ${known}, ArrayBuffer, DataView and the typed arrays, such as Uint8Array.`,
    );
    throw Object.assign(error, { unknownTag: shown.replaceAll('"', '') });
  }
  try {
    const missing = Object.keys(tag.example).find((key) => !(key in fields));
    if (missing) throw new Error(`"${missing}" is missing`);
    const extra = Object.keys(fields).find((key) => !Object.hasOwn(tag.example, key) && !tag.takesOthers);
    if (extra) throw new Error(`"${clip(extra, 80)}" does not belong in it`);
    return tag.decode(fields, inner);
  } catch (error) {
    if (error instanceof TagError || error instanceof LimitError) throw error;
    const example = JSON.stringify({ $js: name, ...tag.example });
    throw new TagError(`A ${name} tag is malformed (${clip(messageOf(error), 200)}). Write it like ${example}.`);
  }
}

function decodeRecord(json: Json | undefined, inner: Inner): Record<string, unknown> {
  if (!isJsonObject(json)) throw new Error('expected an object');
  const record: Record<string, unknown> = {};
  for (const key of Object.keys(json)) setOwn(record, key, inner(json[key] as Json));
  return record;
}

function decodeMap(pairs: Json[], inner: Inner): Map<unknown, unknown> {
  if (!pairs.every((pair) => list(pair).length === 2)) throw new Error('expected [key, value] pairs');
  return new (builtIn('Map'))(pairs.map((pair) => list(pair).map(inner) as [unknown, unknown]));
}

function decodeDate(value: string): Date {
  const date = new Date(value);
  if (value === 'Invalid Date') return date;
  // `Date` alone would guess at 01/02/2030, and roll 30 February over into March.
  const [, day, dayOfMonth] = ISO_DATE.exec(value) ?? [];
  if (!day || Number.isNaN(date.getTime()) || new Date(day).getUTCDate() !== Number(dayOfMonth))
    throw new Error('expected an ISO date');
  return date;
}

function decodeRegExp(literal: string): RegExp {
  const end = literal.lastIndexOf('/');
  return new RegExp(literal.slice(1, end), literal.slice(end + 1));
}

function decodeError({ message, ...fields }: JsonObject, inner: Inner): Error {
  const ErrorClass = ERROR_CLASSES.find(({ name }) => name === fields.name) ?? Error;
  const error = new ErrorClass(text(message));
  for (const [key, value] of Object.entries(fields)) {
    const enumerable = !ERROR_KEYS.includes(key);
    Object.defineProperty(error, key, { value: inner(value), enumerable, writable: true, configurable: true });
  }
  return error;
}

/** A page's `class Map` hides the name only, but its `function Map` replaces the real one. */
function builtIn<Name extends 'Map' | 'Set'>(name: Name): (typeof globalThis)[Name] {
  const found = globalThis[name];
  if (found.prototype?.[Symbol.toStringTag] !== name) throw new TagError(`The page has replaced ${name} with its own.`);
  return found;
}

function text(json: Json | undefined, form?: RegExp): string {
  if (typeof json !== 'string') throw new Error('expected a string');
  if (form && !form.test(json)) throw new Error('the string has another form');
  return json;
}

function list(json: Json | undefined): Json[] {
  if (!Array.isArray(json)) throw new Error('expected an array');
  return json;
}
