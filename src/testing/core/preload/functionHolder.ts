/** How deep in an exposed object functions are looked for. */
export const MAX_BRIDGE_DEPTH = 8;

const HOLDER_TAGS = ['[object Object]', '[object Array]', '[object Module]'];

/** False for what has a type of its own, such as a Map, a promise, bytes or a DOM node. */
export function isFunctionHolder(value: unknown): value is object {
  return HOLDER_TAGS.includes(Object.prototype.toString.call(value));
}
