// Also runs in pages, inside a logpoint's condition, so it imports nothing of Node's.
import { BINARY_TAGS, toBase64 } from './binary.js';
import { clip, setOwn, stringify, type Json, type JsonObject } from './json.js';
import { descriptorOf, peek } from './peek.js';
import { tagDate, tagPrimitive, tagRecord, typeTagOf } from './tags.js';

const MAX_DEPTH = 8;
const MAX_KEY_LENGTH = 200;
const MAX_SOURCE_LENGTH = 80;
const ERROR_FIELDS_BUDGET = 2000;
/** About what a number, a boolean or a pair of brackets takes. */
const SMALL_VALUE = 8;

/**
 * The start of a value as it is now, tagged as `encode` would and cut as `shrink` would. It takes about `budget`
 * characters, reads no more of the value than that, and runs none of its getters.
 */
export function preview(value: unknown, budget: number): Json {
  return new Previewer(budget).take(value);
}

/** Whether the JSON of a preview holds all that `encode` would have given. */
export const isWhole = (json: string): boolean =>
  !/"\$js":"(?:Cut|Cycle|Getter|Instance|Unreadable|Function|Error)"|"\$cut"|…\[cut /.test(json);

/** For variables. Many hold a module, whose methods would fill the budget. */
export function previews(values: unknown[], budget: number): string {
  return stringify(values.map((value) => new Previewer(budget, true).take(value)));
}

/** What every error may have. Its other fields are its own. */
export const ERROR_KEYS = ['name', 'message', 'code', 'stack', 'cause'];

export const isOwnErrorKey = (key: string): boolean => key !== '$js' && !ERROR_KEYS.includes(key);

/** These are bounded, since an HTTP client's error holds its whole socket. */
export function ownFieldsOf(error: object): JsonObject {
  return new Previewer(ERROR_FIELDS_BUDGET).errorFields(error);
}

const isMethod = (object: object, key: string): boolean =>
  typeof Object.getOwnPropertyDescriptor(object, key)?.value === 'function';

export class Previewer {
  /** The one cost that the budget does not bound: there is no way to list only some of an object's keys. */
  keysListed = 0;
  private left: number;
  private readonly around: object[] = [];

  constructor(
    private readonly budget: number,
    /** Gives the number of an object's functions, as `$methods`, in place of the functions. */
    private readonly countsMethods = false,
  ) {
    this.left = budget;
  }

  take(value: unknown): Json {
    this.left -= SMALL_VALUE;
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'object' && value !== null) return this.visit(value);
    if (typeof value !== 'function') return tagPrimitive(value, (text) => this.text(text));
    return { $js: 'Function', value: this.text(Function.prototype.toString.call(value), MAX_SOURCE_LENGTH) };
  }

  errorFields(error: object): JsonObject {
    const keys = Object.keys(error).filter(isOwnErrorKey);
    return this.fields(error, keys) as JsonObject;
  }

  /** No one string or list takes all that is left, so that what follows a large one still shows. */
  private get share(): number {
    return Math.max(this.left / 2, this.budget / 50);
  }

  private text(text: string, maxLength = Math.floor(this.share)): string {
    this.left -= Math.min(text.length, maxLength);
    return text.length <= maxLength ? text : clip(text, maxLength);
  }

  private visit(object: object): Json {
    const { around } = this;
    if (around.includes(object)) return { $js: 'Cycle' };
    if (around.length >= MAX_DEPTH || this.left < 0) return { $js: 'Cut' };
    around.push(object);
    try {
      if (Array.isArray(object)) return this.items(object.length, (index) => this.field(object, index));
      return Object.getPrototypeOf(object) === Object.prototype ? this.fields(object) : this.instance(object);
    } catch {
      return { $js: 'Unreadable' };
    } finally {
      around.pop();
    }
  }

  private field(object: object, key: string | number): Json {
    const field = Object.getOwnPropertyDescriptor(object, key);
    return field?.get ? { $js: 'Getter' } : this.take(field?.value);
  }

  private members(collection: Set<unknown>): Json[] {
    const members = collection[Symbol.iterator]();
    return this.items(collection.size, () => this.take(members.next().value));
  }

  private items(total: number, next: (index: number) => Json): Json[] {
    const taken: Json[] = [];
    const stopAt = this.around.length > 1 ? this.left - this.share : 0;
    while (taken.length < total) {
      if (this.left < stopAt) return [...taken, { $js: 'Cut', omitted: total - taken.length }];
      taken.push(next(taken.length));
    }
    return taken;
  }

  private fields(object: object, allKeys = Object.keys(object)): Json {
    this.keysListed += allKeys.length;
    const keys = this.countsMethods ? allKeys.filter((key) => !isMethod(object, key)) : allKeys;
    const taken: JsonObject = keys.length < allKeys.length ? { $methods: allKeys.length - keys.length } : {};
    const stopAt = this.around.length > 1 && keys.length > 20 ? this.left - this.share : 0;
    for (let index = 0; index < keys.length; index++) {
      if (this.left < stopAt) {
        taken.$cut = keys.length - index;
        break;
      }
      const key = keys[index] as string;
      setOwn(taken, this.text(key, MAX_KEY_LENGTH), this.field(object, key));
    }
    return tagRecord(taken);
  }

  private instance(object: object): Json {
    const hasTagGetter = !ArrayBuffer.isView(object) && descriptorOf(object, Symbol.toStringTag)?.get;
    const tag = hasTagGetter ? 'Object' : typeTagOf(object);
    if (BINARY_TAGS.includes(tag)) return this.bytes(tag, object as ArrayBuffer | ArrayBufferView);
    switch (tag) {
      case 'Object':
      case 'Module':
        return this.fields(object);
      case 'Map':
      case 'Set':
        return { $js: tag, value: this.members(object as Set<unknown>) };
      case 'Date':
        return tagDate(object);
      case 'RegExp':
        return { $js: tag, value: this.text(RegExp.prototype.toString.call(object)) };
      case 'Error':
        return {
          $js: tag,
          name: this.take(peek(object, 'name')),
          message: this.take(peek(object, 'message')),
          ...this.errorFields(object),
        };
      default:
        return { $js: 'Instance', class: this.text(tag) };
    }
  }

  private bytes(tag: string, binary: ArrayBuffer | ArrayBufferView): Json {
    const length = Math.min(binary.byteLength, Math.floor(this.share / 16) * 8);
    this.left -= length * 2;
    const start = ArrayBuffer.isView(binary)
      ? new Uint8Array(binary.buffer, binary.byteOffset, length)
      : new Uint8Array(binary, 0, length);
    const omitted = binary.byteLength - length;
    return { $js: tag, value: toBase64(start), ...(omitted > 0 && { $cut: omitted }) };
  }
}
