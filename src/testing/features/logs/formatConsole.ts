import { formatWithOptions, inspect, types } from 'node:util';
import { MAX_MESSAGE_LENGTH } from '../../../shared/logBuffer.js';
import { MASK } from '../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { briefly } from '../../../shared/values/briefly.js';
import { clip } from '../../../shared/values/json.js';
import { descriptorOf, peek } from '../../../shared/values/peek.js';
import { MAX_DEPTH, MAX_ITEMS } from './formatLimits.js';
import type { Said } from './output/jsonRecord.js';

/** More values than this could not fit into an entry. */
const MAX_VALUES = 2000;
/** What `inspect` shows of an error though it is not enumerable. */
const ERROR_KEYS = ['name', 'message', 'stack', 'cause', 'errors'];
const ONE_LINE = { depth: MAX_DEPTH + 1, breakLength: Infinity, compact: true, maxArrayLength: MAX_ITEMS + 1 };

export interface Formatted {
  text: string;
  /** The console will run a method or a getter of the app's, which `text` has had to do without. */
  needsAppCode: boolean;
  /** An argument is a secret by the one before it, which the console's own text no longer shows. */
  labelled: boolean;
}

/** The arguments of a console call as text, with secrets masked by key before they are formatted. */
export function formatConsole(args: unknown[], redactor: Redactor): Formatted {
  const [format] = args;
  const copier = new MaskingCopier(redactor, typeof format === 'string' && /%[sdifj]/.test(format));
  const isLabelled = args.map((arg, index) => redactor.isLabelled(args[index - 1], arg));
  // Loose strings are masked once they are joined, or `token=%s` would lose its placeholder.
  const masked = args.map((arg, index) =>
    isLabelled[index] ? MASK : typeof arg === 'string' ? arg : copier.copy(arg, 0),
  );
  return {
    text: formatWithOptions(ONE_LINE, ...masked),
    needsAppCode: copier.metAppCode,
    labelled: isLabelled.includes(true),
  };
}

export const uncaught = (error: unknown, redactor: Redactor): Said => ({
  level: 'error',
  msg: formatConsole(['Uncaught', error], redactor).text,
  fields: { kind: 'uncaught' },
});

const BUILT_IN_METHODS = new Set<unknown>([
  undefined,
  ...[Object, Array, Error, Date, RegExp, Buffer, URL].flatMap(({ prototype }) =>
    ['toString', 'valueOf', 'toJSON', Symbol.toPrimitive, inspect.custom].map((key) => peek(prototype, key)),
  ),
]);

/** Whether printing it, or with `isConverted` turning it into text, a number or JSON, runs code that may be the app's. */
function printsItself(object: object, isConverted: boolean): boolean {
  if (types.isProxy(object)) return true;
  const methods = [inspect.custom, ...(isConverted ? ['toString', 'valueOf', 'toJSON', Symbol.toPrimitive] : [])];
  const fields =
    object instanceof Error ? ['name', 'message', 'cause'] : ArrayBuffer.isView(object) ? [] : [Symbol.toStringTag];
  return (
    methods.some((key) => !BUILT_IN_METHODS.has(peek(object, key))) ||
    [...methods, ...fields].some((key) => descriptorOf(object, key)?.get)
  );
}

const standIns = new WeakSet<object>();

/** Stands in a copy for what was left out of it. */
function elided(text: string): object {
  const standIn = { [inspect.custom]: () => text, toJSON: () => text };
  standIns.add(standIn);
  return standIn;
}

const more = (total: number): object[] => (total > MAX_ITEMS ? [elided(`... ${total - MAX_ITEMS} more`)] : []);

/** Copies as much of a value as could be printed, and runs none of its getters. */
class MaskingCopier {
  private readonly copies = new Map<object, object>();
  private valuesLeft = MAX_VALUES;

  metAppCode = false;

  constructor(
    private readonly redactor: Redactor,
    private readonly isConverted: boolean,
  ) {}

  copy(value: unknown, depth: number): unknown {
    this.valuesLeft--;
    if (typeof value === 'string') return this.redactor.text(clip(value, MAX_MESSAGE_LENGTH));
    if (typeof value !== 'object' || value === null || standIns.has(value)) return value;
    if (depth > MAX_DEPTH || this.valuesLeft < 0) return elided(Array.isArray(value) ? '[Array]' : '[Object]');
    return this.copies.get(value) ?? this.object(value, depth + 1);
  }

  private field(key: unknown, value: unknown, depth: number): unknown {
    return this.redactor.hides(key, value) ? MASK : this.copy(value, depth);
  }

  private object(object: object, depth: number): object {
    if (printsItself(object, this.isConverted)) {
      this.metAppCode = true;
      return elided(!types.isProxy(object) && object instanceof Error ? (object.stack ?? briefly(object)) : '[Object]');
    }
    const items = (all: IteratorObject<unknown>, total: number): unknown[] => [
      ...all.take(MAX_ITEMS).map((item) => this.copy(item, depth)),
      ...more(total),
    ];
    if (Array.isArray(object)) {
      const element = (index: number): unknown => {
        const { get, value } = Object.getOwnPropertyDescriptor(object, index) ?? {};
        if (get) return this.getter();
        return this.redactor.isHeaderValue(peek(object, index - 1), value) ? MASK : value;
      };
      return items(object.keys().map(element), object.length);
    }
    if (types.isSet(object)) return new Set(items(object.values(), object.size));
    if (types.isMap(object)) {
      const copy = new Map<unknown, unknown>();
      for (const [key, item] of object.entries().take(MAX_ITEMS))
        copy.set(this.copy(key, depth), this.field(key, item, depth));
      for (const rest of more(object.size)) copy.set(rest, elided('...'));
      return copy;
    }
    if (object instanceof Error) return this.error(object, depth);
    // What has inner state cannot be copied. The masking of the text covers it.
    if (Object.prototype.toString.call(object) !== '[object Object]') return object;
    return this.fill({}, object, depth);
  }

  /** Only `%j` runs one. */
  private getter(): object {
    this.metAppCode ||= this.isConverted;
    return elided('[Getter]');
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
      const value = descriptor.get ? this.getter() : this.field(key, descriptor.value, depth);
      Object.defineProperty(copy, key, { value, enumerable: true, configurable: true });
    }
    for (const rest of more(keys.length)) Object.assign(copy, { '...': rest });
    return Object.setPrototypeOf(copy, Object.getPrototypeOf(original) as object | null) as object;
  }
}
