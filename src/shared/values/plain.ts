import { MAX_DEPTH, MAX_REPLY_BYTES } from '../limits.js';
import { orUndefined } from '../orUndefined.js';
import { decode } from './decode.js';
import { encode } from './encode.js';
import type { Json } from './json.js';

/** A value is weighed as it is walked, since shared parts can make a small one endless. */
const VISIT_WEIGHT = 8;

let room = 0;

/** Whether a value is its own encoding: JSON has all of it, and none of it looks like a tag. */
export function isPlain(value: unknown): boolean {
  room = MAX_REPLY_BYTES;
  return isPlainAt(value, 0);
}

function isPlainAt(value: unknown, depth: number): boolean {
  if (typeof value === 'string') return (room -= value.length) > 0;
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== 'object' || value === null) return value === null || typeof value === 'boolean';
  if (depth >= MAX_DEPTH) return false;
  if (Array.isArray(value)) {
    if ((room -= VISIT_WEIGHT * (value.length + 1)) < 0) return false;
    for (let index = 0; index < value.length; index++) if (!isPlainAt(value[index], depth + 1)) return false;
    return true;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype || '$js' in value) return false;
  for (const key in value) {
    if ((room -= VISIT_WEIGHT + key.length) < 0 || !isPlainAt((value as Record<string, unknown>)[key], depth + 1))
      return false;
  }
  return true;
}

/** As `encode`, but the result may be the value itself, so it is for one that is written out at once. */
export function encodeInPlace(value: unknown): Json {
  // A getter may throw, which `encode` can show.
  return orUndefined(() => isPlain(value)) ? (value as Json) : encode(value);
}

/** As `decode`, for JSON that nothing else holds. */
export const decodeInPlace = (json: Json): unknown => (isPlain(json) ? json : decode(json));
