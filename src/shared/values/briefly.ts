// What was thrown or returned, in words, for a call that the harness only watches. It runs in pages too.
import { stringify } from './json.js';
import { peek } from './peek.js';
import { preview } from './preview.js';

const BUDGET = 4000;

/** As `messageOf`, but it runs none of the value's getters, nor its `toString` or `toJSON`. */
export function briefly(value: unknown): string {
  if (Object(value) !== value) return String(value);
  const message = value instanceof DOMException ? value.message : peek(value, 'message');
  if (typeof message === 'string' && message) return message;
  return value instanceof Error ? String(peek(value, 'name')) : stringify(preview(value, BUDGET));
}

const PLACE_OF_FRAME =
  /\n +at (?:[^\n(]*\(|(?:async )?(?![^\n]*\())(?!node:|async |electron-dev-harness:)([^\n]+:\d+:\d+)\)?$/gm;

/** The first place in an error's stack that is the app's own, or else a library's, as `file:line:column`. */
export function placeOf(thrown: unknown): string | undefined {
  const stack = thrown instanceof Error ? thrown.stack : undefined;
  const places = typeof stack === 'string' ? Array.from(stack.matchAll(PLACE_OF_FRAME), ([, place]) => place) : [];
  return places.find((place) => !place?.includes('node_modules')) ?? places[0];
}
