import { formatWithOptions, inspect, types } from 'node:util';
import { MASK } from '../secrets/maskText.js';
import type { Redactor } from '../secrets/redactor.js';
import { clip } from '../values/json.js';
import { MAX_MESSAGE_LENGTH } from './logBuffer.js';

const MAX_DEPTH = 4;
const MAX_ITEMS = 100;
/** More values than this could not fit into an entry. */
const MAX_VALUES = 2000;

/** Stands in a copy for what was left out of it. */
const elided = (text: string): object => ({ [inspect.custom]: () => text });

/** The arguments of a console call as one line of text, with secrets masked by key before they are formatted. */
export function formatConsole(args: unknown[], redactor: Redactor): string {
  const copies = new Map<object, object>();
  let valuesLeft = MAX_VALUES;

  const copy = (value: unknown, depth: number): unknown => {
    valuesLeft--;
    if (typeof value === 'string') return redactor.text(clip(value, MAX_MESSAGE_LENGTH));
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH || valuesLeft < 0) return elided(Array.isArray(value) ? '[Array]' : '[Object]');
    return copies.get(value) ?? copyObject(value, depth + 1);
  };

  const field = (key: unknown, value: unknown, depth: number): unknown =>
    redactor.hides(key, value) ? MASK : copy(value, depth);

  const copyObject = (object: object, depth: number): object => {
    if (Array.isArray(object)) {
      const items = Array.from({ length: Math.min(object.length, MAX_ITEMS) }, (_, at) => copy(object[at], depth));
      return object.length > MAX_ITEMS ? [...items, elided(`... ${object.length - MAX_ITEMS} more items`)] : items;
    }
    if (types.isMap(object)) {
      const entries = Array.from(object.entries().take(MAX_ITEMS), ([key, item]) => [key, field(key, item, depth)]);
      if (object.size > MAX_ITEMS) entries.push([elided('...'), elided(`${object.size - MAX_ITEMS} more items`)]);
      return new Map(entries as [unknown, unknown][]);
    }
    // What has inner state or prints itself cannot be copied. The masking of the text covers it.
    if (Object.prototype.toString.call(object) !== '[object Object]' || inspect.custom in object) return object;
    if (depth === 1 && printsItself(object)) return object;

    const clone = Object.create(Object.getPrototypeOf(object) as object | null) as object;
    copies.set(object, clone);
    const keys = Object.keys(object);
    for (const key of keys.slice(0, MAX_ITEMS)) {
      const descriptor = Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
      if ('value' in descriptor) descriptor.value = field(key, descriptor.value, depth);
      Object.defineProperty(clone, key, descriptor);
    }
    if (keys.length > MAX_ITEMS) Object.assign(clone, { '...': elided(`${keys.length - MAX_ITEMS} more keys`) });
    return clone;
  };

  const hasPlaceholders = typeof args[0] === 'string' && args.length > 1 && /%[sdifj]/.test(args[0]);
  /** `%s` and `%j` call an object's own methods, which may need private fields that a copy lacks. */
  const printsItself = (object: object): boolean =>
    hasPlaceholders &&
    ('toJSON' in object || (object.toString ?? Object.prototype.toString) !== Object.prototype.toString);

  // The format string is masked once it is filled in, or `token=%s` would lose its placeholder.
  const masked = args.map((arg, index) => (index === 0 && typeof arg === 'string' ? arg : copy(arg, 0)));
  const options = { depth: MAX_DEPTH, breakLength: Infinity, compact: true, maxArrayLength: MAX_ITEMS + 1 };
  return formatWithOptions(options, ...masked);
}
