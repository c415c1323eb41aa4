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

/** The first place in an error's stack that is not Node's or Electron's own, as `file:line`. */
export function placeOf(thrown: unknown): string | undefined {
  const stack = thrown instanceof Error ? thrown.stack : undefined;
  return typeof stack === 'string'
    ? /\n +at (?:[^\n(]*\(|(?:async )?(?![^\n]*\())(?!node:|async )([^\n]+:\d+):\d+\)?$/m.exec(stack)?.[1]
    : undefined;
}
