import { messageOf } from '../../ipc/envelope.js';
import { MAX_DEPTH, MAX_REPLY_BYTES, TOO_DEEP, TOO_LARGE } from '../limits.js';
import { BINARY_TAGS, toBase64 } from './binary.js';
import { clip, LimitError, setOwn, type Json, type JsonObject } from './json.js';
import { peek } from './peek.js';
import { ERROR_KEYS, ownFieldsOf } from './preview.js';
import { tagDate, tagPrimitive, tagRecord, typeTagOf } from './tags.js';

const PREVIEW_LENGTH = 160;

/** Turns any value into JSON, with a `$js` tag on what JSON lacks. Throws a LimitError past the reply limits. */
export function encode(value: unknown): Json {
  return new Encoder().value(value);
}

interface Visit {
  depth: number;
  /** Absent while the object is still being walked: meeting it again then is a cycle. */
  result?: Json;
  size: number;
  height: number;
}

class Encoder {
  /** A lower bound of the JSON's length so far. */
  private size = 0;
  private deepest = 0;
  private readonly path: (string | number)[] = [];
  // Each object is walked once, or a graph of shared references would take exponential time to reach the limit.
  private readonly visits = new WeakMap<object, Visit>();

  value(value: unknown): Json {
    this.spend(typeof value === 'string' ? value.length + 2 : 1);
    if (typeof value === 'string') return value;
    if (typeof value === 'object' && value !== null) return this.visit(value);
    if (typeof value === 'function')
      return { $js: 'Function', value: clip(Function.prototype.toString.call(value), PREVIEW_LENGTH) };
    if (value === undefined) this.spend('{"$js":"undefined"'.length);
    return tagPrimitive(value);
  }

  private visit(object: object): Json {
    const depth = this.path.length;
    const earlier = this.visits.get(object);
    if (earlier?.result !== undefined) {
      this.spend(earlier.size);
      this.reach(depth + earlier.height);
      return earlier.result;
    }
    if (earlier) return { $js: 'Cycle', value: this.path.slice(0, earlier.depth).join('.') };

    const visit: Visit = { depth, size: 0, height: 0 };
    this.visits.set(object, visit);
    const { size, deepest } = this;
    this.deepest = 0;
    this.reach(depth + 1);
    try {
      visit.result = this.object(object);
    } catch (error) {
      this.path.length = depth;
      visit.result = unreadable(error);
    }
    visit.size = this.size - size;
    visit.height = this.deepest - depth;
    this.deepest = Math.max(deepest, this.deepest);
    return visit.result;
  }

  private object(object: object): Json {
    if (Array.isArray(object)) {
      this.requireRoom(object.length * 2);
      return this.items(object);
    }
    const prototype = Object.getPrototypeOf(object) as unknown;
    if (prototype === Object.prototype || prototype === null) return this.record(object);

    const tag = typeTagOf(object);
    if (BINARY_TAGS.includes(tag)) {
      this.spend(((object as ArrayBuffer).byteLength * 4) / 3);
      return { $js: tag, value: toBase64(object as ArrayBuffer) };
    }
    if (tag === 'Error' || object instanceof Error) return this.error(object as Error);
    switch (tag) {
      case 'Map':
        return { $js: tag, value: this.entries(object as Map<unknown, unknown>) };
      case 'Set':
        return { $js: tag, value: this.items(object as Set<unknown>) };
      case 'Date':
        return tagDate(object);
      case 'RegExp':
        return { $js: tag, value: String(object) };
      case 'Boolean':
      case 'Number':
      case 'String':
      case 'BigInt':
        return { $js: 'Boxed', value: this.value(object.valueOf()) };
      default:
        return this.instance(object, tag);
    }
  }

  private instance(object: object, tag: string): Json {
    const name = object.constructor?.name || tag;
    if ('nodeType' in object && 'cloneNode' in object) return { $js: 'Node', value: previewNode(object as Node) };
    if (object === globalThis || tag === 'Window') return { $js: 'Instance', class: name };
    if ('toJSON' in object && typeof object.toJSON === 'function')
      return { $js: 'Instance', class: name, value: this.child('value', object, () => (object as Date).toJSON()) };
    // Reading an iterator would use it up, so only the platform's collections are listed.
    if (tag !== 'Object' && Symbol.iterator in object && !('next' in object))
      return { $js: 'Instance', class: name, value: this.items(object as Iterable<unknown>) };
    const isPlainInAnotherFrame = Object.hasOwn(Object.getPrototypeOf(object) as object, 'isPrototypeOf');
    if (isPlainInAnotherFrame || Object.keys(object).length > 0) return this.record(object);

    // The platform's objects keep their fields as getters on the prototype.
    const inherited: string[] = [];
    for (const key in object) inherited.push(key);
    const fields = inherited.filter((key) => typeof peek(object, key) !== 'function');
    return { $js: 'Instance', class: name, ...(fields.length > 0 && { value: this.record(object, fields) }) };
  }

  private error(error: Error): Json {
    const preview: JsonObject = { $js: 'Error' };
    for (const key of ERROR_KEYS) {
      if (Reflect.get(error, key) !== undefined) preview[key] = this.child(key, error);
    }
    return { ...preview, ...ownFieldsOf(error) };
  }

  private record(object: object, keys = Object.keys(object)): Json {
    const fields: JsonObject = {};
    for (const key of keys) {
      this.spend(key.length + 4);
      setOwn(fields, key, this.child(key, object));
    }
    return tagRecord(fields);
  }

  private items(items: Iterable<unknown>): Json[] {
    const encoded: Json[] = [];
    for (const item of items) encoded.push(this.at(encoded.length, item));
    return encoded;
  }

  private entries(map: Map<unknown, unknown>): Json[] {
    return Array.from(map, ([key, item], index) => [this.at(index, key), this.at(index, item)]);
  }

  /** A getter that throws costs its own field only. */
  private child(key: string, object: object, read?: () => unknown): Json {
    let value: unknown;
    try {
      value = read ? read() : (object as Record<string, unknown>)[key];
    } catch (error) {
      return unreadable(error);
    }
    return this.at(key, value);
  }

  private at(key: string | number, value: unknown): Json {
    this.path.push(key);
    const encoded = this.value(value);
    this.path.pop();
    return encoded;
  }

  private spend(length: number): void {
    this.requireRoom(length);
    this.size += length;
  }

  private requireRoom(length: number): void {
    if (this.size + length > MAX_REPLY_BYTES) throw new LimitError(TOO_LARGE);
  }

  private reach(depth: number): void {
    if (depth > MAX_DEPTH) throw new LimitError(TOO_DEEP);
    this.deepest = Math.max(this.deepest, depth);
  }
}

function unreadable(error: unknown): Json {
  if (error instanceof LimitError) throw error;
  return { $js: 'Unreadable', value: messageOf(error) };
}

function previewNode(node: Node): string {
  const text = clip((node.textContent ?? '').trim().replace(/\s+/g, ' '), PREVIEW_LENGTH / 2);
  if (!('attributes' in node)) return `${node.nodeName} ${text}`.trim();
  const { localName, attributes } = node as Element;
  const opening = [localName, ...Array.from(attributes, ({ name, value }) => `${name}="${value}"`)].join(' ');
  return `<${clip(opening, PREVIEW_LENGTH)}>${text}</${localName}>`;
}
