// The `$js` tags that `encode` and `preview` share. It runs in pages too.
import type { Json, JsonObject } from './json.js';

/** For anything but an object, a string or a function. `cut` bounds a text. */
export function tagPrimitive(value: unknown, cut: (text: string) => string = String): Json {
  if (typeof value === 'bigint') return { $js: 'BigInt', value: cut(String(value)) };
  if (typeof value === 'symbol') return { $js: 'Symbol', value: cut(value.description ?? '') };
  if (Object.is(value, -0)) return { $js: '-0' };
  const isJson = value === null || typeof value === 'boolean' || Number.isFinite(value);
  return isJson ? (value as Json) : { $js: String(value) };
}

/** Unlike `instanceof`, it knows a value from another frame. */
export const typeTagOf = (object: object): string => Object.prototype.toString.call(object).slice(8, -1);

export const tagDate = (date: object): Json => ({
  $js: 'Date',
  value: Number.isNaN(Date.prototype.getTime.call(date)) ? 'Invalid Date' : Date.prototype.toISOString.call(date),
});

/** An object's own `$js` key must not be read as a tag. */
export const tagRecord = (fields: JsonObject): Json =>
  Object.hasOwn(fields, '$js') ? { $js: 'Object', value: fields } : fields;
