import { formatWithOptions, inspect, types } from 'node:util';
import { MASK } from '../secrets/maskText.js';
import type { Redactor } from '../secrets/redactor.js';
import { clip } from '../values/json.js';
import { MAX_MESSAGE_LENGTH } from './logBuffer.js';

const MAX_DEPTH = 4;
const MAX_ITEMS = 100;
/** More values than this could not fit into an entry. */
const MAX_VALUES = 2000;
/** What `inspect` shows of an error though it is not enumerable. */
const ERROR_KEYS = ['name', 'message', 'stack', 'cause', 'errors'];
const ONE_LINE = { depth: MAX_DEPTH + 1, breakLength: Infinity, compact: true, maxArrayLength: MAX_ITEMS + 1 };

/** The arguments of a console call as text, with secrets masked by key before they are formatted. */
export function formatConsole(args: unknown[], redactor: Redactor): string {
  const [format] = args;
  const copier = new MaskingCopier(redactor);
  const hasPlaceholders = typeof format === 'string' && /%[sdifj]/.test(format);
  const masked = args.map((arg) => {
    // Loose strings are masked once they are joined, or `token=%s` would lose its placeholder.
    if (typeof arg === 'string' || (hasPlaceholders && convertsItself(arg))) return arg;
    return copier.copy(arg, 0);
  });
  return formatWithOptions(ONE_LINE, ...masked);
}

/** `%s` and `%j` call an object's own methods, which may need private fields that a copy lacks. */
function convertsItself(value: unknown): boolean {
  const { toJSON, toString } = Object(value) as { toJSON?: unknown; toString?: unknown };
  const builtIn: unknown[] = [undefined, Object.prototype.toString, Array.prototype.toString, Error.prototype.toString];
  return toJSON !== undefined || !builtIn.includes(toString);
}

/** Stands in a copy for what was left out of it. */
const elided = (text: string): object => ({ [inspect.custom]: () => text });

const more = (total: number): object[] => (total > MAX_ITEMS ? [elided(`... ${total - MAX_ITEMS} more`)] : []);

/** Copies as much of a value as could be printed, and runs none of its getters. */
class MaskingCopier {
  private readonly copies = new Map<object, object>();
  private valuesLeft = MAX_VALUES;

  constructor(private readonly redactor: Redactor) {}

  copy(value: unknown, depth: number): unknown {
    this.valuesLeft--;
    if (typeof value === 'string') return this.redactor.text(clip(value, MAX_MESSAGE_LENGTH));
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH || this.valuesLeft < 0) return elided(Array.isArray(value) ? '[Array]' : '[Object]');
    return this.copies.get(value) ?? this.object(value, depth + 1);
  }

  private field(key: unknown, value: unknown, depth: number): unknown {
    return this.redactor.hides(key, value) ? MASK : this.copy(value, depth);
  }

  private object(object: object, depth: number): object {
    const items = (all: IteratorObject<unknown>, total: number): unknown[] => [
      ...all.take(MAX_ITEMS).map((item) => this.copy(item, depth)),
      ...more(total),
    ];
    if (Array.isArray(object)) return items(object.values(), object.length);
    if (types.isSet(object)) return new Set(items(object.values(), object.size));
    if (types.isMap(object)) {
      const copy = new Map<unknown, unknown>();
      for (const [key, item] of object.entries().take(MAX_ITEMS))
        copy.set(this.copy(key, depth), this.field(key, item, depth));
      for (const rest of more(object.size)) copy.set(rest, elided('...'));
      return copy;
    }
    if (object instanceof Error) return this.error(object, depth);
    // What has inner state or prints itself cannot be copied. The masking of the text covers it.
    if (Object.prototype.toString.call(object) !== '[object Object]' || inspect.custom in object) return object;
    return this.fill({}, object, depth);
  }

  private error(error: Error, depth: number): object {
    const copy = this.fill(new Error(), error, depth);
    for (const key of ERROR_KEYS.filter((name) => name in error)) {
      Object.defineProperty(copy, key, { value: this.copy(Reflect.get(error, key), depth) });
    }
    return copy;
  }

  private fill(copy: object, original: object, depth: number): object {
    this.copies.set(original, copy);
    const keys = Object.keys(original);
    for (const key of keys.slice(0, MAX_ITEMS)) {
      const descriptor = Object.getOwnPropertyDescriptor(original, key) as PropertyDescriptor;
      if ('value' in descriptor) descriptor.value = this.field(key, descriptor.value, depth);
      Object.defineProperty(copy, key, { ...descriptor, configurable: true });
    }
    for (const rest of more(keys.length)) Object.assign(copy, { '...': rest });
    return Object.setPrototypeOf(copy, Object.getPrototypeOf(original) as object | null) as object;
  }
}
