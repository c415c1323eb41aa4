import { isJsonObject, type Json } from './json.js';

export type Picked =
  { found: true; value: Json } | { found: false; at: string; step: string; keys: string[]; holds: string };

export const wordsOf = (path: string): string[] =>
  path
    .replace(/\[(\d+)\]/g, '.$1')
    .replace(/^\./, '')
    .split('.');

/** Follows a path such as `terminals.0.id`. Keys may hold dots themselves: the longest one that fits wins. */
export function pick(root: Json, path: string): Picked {
  const steps = wordsOf(path);
  let value = root;
  for (let start = 0; start < steps.length;) {
    let end = steps.length;
    while (end > start && childAt(value, steps.slice(start, end).join('.')) === undefined) end--;
    if (end === start) {
      const keys = isJsonObject(value) ? Object.keys(value) : [];
      return {
        found: false,
        at: steps.slice(0, start).join('.'),
        step: steps[start] as string,
        keys,
        holds: describe(value),
      };
    }
    value = childAt(value, steps.slice(start, end).join('.')) as Json;
    start = end;
  }
  return { found: true, value };
}

function childAt(value: Json, key: string): Json | undefined {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
}

function describe(value: Json): string {
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (isJsonObject(value)) return 'an object';
  return value === null ? 'null' : `a ${typeof value}`;
}
