// Previews a logged object at every level. V8 stops it at what could be a side effect, such as the trap of a proxy that
// keeps count. So it reads no error's `stack`, spreads no object, and assigns to no variable of an outer function.
import type { Protocol } from 'devtools-protocol';
import { MAX_DEPTH, MAX_ITEMS, MAX_STRING_LENGTH } from './formatLimits.js';

type Preview = Protocol.Runtime.ObjectPreview;
type Property = Protocol.Runtime.PropertyPreview;

// The function around it supplies these.
declare const logged: object, found: [preview?: Preview, characters?: number];

/** What is left of an entry's length. */
interface Room {
  characters: number;
}

/** For a number and the punctuation around it. */
const VALUE_LENGTH = 6;
const SHORT_STRING = 200;

const leaf = (type: string, description: string, subtype?: Preview['subtype']): Preview =>
  ({ type, subtype, description, overflow: false, properties: [] }) as Preview;

function own(object: object | null, key: string): unknown {
  return object ? Object.getOwnPropertyDescriptor(object, key)?.value : undefined;
}

function classOf(object: object): string {
  const maker = own(Object.getPrototypeOf(object) as object | null, 'constructor');
  const name = typeof maker === 'function' && own(maker, 'name');
  return typeof name === 'string' && name ? name : 'Object';
}

function previewOf(value: unknown, above: object[], room: Room): Preview {
  room.characters -= VALUE_LENGTH;
  if (typeof value === 'string') {
    const kept = value.slice(0, room.characters > SHORT_STRING ? room.characters : SHORT_STRING);
    room.characters -= kept.length;
    return leaf('string', kept.length < value.length ? `${kept}…` : kept);
  }
  if (typeof value === 'function') return leaf('function', `[Function ${String(own(value, 'name') || '(anonymous)')}]`);
  if (typeof value !== 'object') return leaf(typeof value, `${String(value)}${typeof value === 'bigint' ? 'n' : ''}`);
  if (value === null) return leaf('object', 'null', 'null');
  const text = above.includes(value) ? '[Circular]' : textOf(value);
  if (text !== undefined) return leaf('object', text, 'node');
  if (above.length > MAX_DEPTH || room.characters < 0) return leaf('object', `[${classOf(value)}]`, 'node');
  return contentsOf(value, [...above, value], room);
}

/** For an object that is not shown by its fields. */
function textOf(object: object): string | undefined {
  if (object instanceof Date) return Number.isNaN(object.getTime()) ? 'Invalid Date' : object.toISOString();
  if (object instanceof URL) return object.href;
  if (object instanceof Element) return `${object.localName}${object.id && `#${object.id}`}`;
  const isOpaque =
    object instanceof Node || object instanceof RegExp || object === globalThis || object instanceof Promise;
  return isOpaque ? classOf(object) : undefined;
}

function contentsOf(object: object, path: object[], room: Room): Preview {
  const preview = leaf('object', classOf(object));
  if (object instanceof Map || object instanceof Set) {
    const entries: Protocol.Runtime.EntryPreview[] = [];
    for (const item of object) {
      if (entries.length === MAX_ITEMS) break;
      const [key, value] = object instanceof Map ? (item as unknown[]) : [];
      if (object instanceof Map) entries.push({ key: previewOf(key, path, room), value: previewOf(value, path, room) });
      else entries.push({ value: previewOf(item, path, room) });
    }
    preview.description += `(${object.size})`;
    preview.entries = entries;
    preview.overflow = object.size > MAX_ITEMS;
    return preview;
  }

  const isArray = Array.isArray(object);
  const length = isArray ? own(object, 'length') : ArrayBuffer.isView(object) && (object as Uint8Array).length;
  const keys: string[] = typeof length === 'number' ? [] : Object.keys(object);
  if (typeof length === 'number') {
    for (let index = 0; index < length && index <= MAX_ITEMS; index++) keys.push(String(index));
    preview.subtype = isArray ? 'array' : 'typedarray';
    preview.description += `(${length})`;
  } else if (object instanceof Error) {
    const message = object instanceof DOMException ? object.message : own(object, 'message');
    const name = object instanceof DOMException ? object.name : own(object, 'name');
    preview.subtype = 'error';
    preview.description = `${typeof name === 'string' ? name : preview.description}: ${typeof message === 'string' ? message.slice(0, MAX_STRING_LENGTH) : ''}`;
    for (const key of ['cause', 'errors']) if (own(object, key) !== undefined && !keys.includes(key)) keys.push(key);
  }
  preview.overflow = keys.length > MAX_ITEMS;
  for (const name of keys.slice(0, MAX_ITEMS)) preview.properties.push(propertyOf(object, name, path, room));
  return preview;
}

function propertyOf(object: object, name: string, path: object[], room: Room): Property {
  room.characters -= name.length;
  const descriptor = Object.getOwnPropertyDescriptor(object, name);
  if (descriptor?.get) return { name, type: 'accessor', value: '[Getter]' };
  const valuePreview = previewOf(descriptor?.value, path, room);
  return { name, type: valuePreview.type, valuePreview };
}

const whole: Room = { characters: MAX_STRING_LENGTH };
found.push(previewOf(logged, [], whole), MAX_STRING_LENGTH - whole.characters);
