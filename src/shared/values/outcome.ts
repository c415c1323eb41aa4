import { messageOf } from '../../ipc/envelope.js';
import { MAX_REPLY_BYTES, TOO_LARGE } from '../limits.js';
import { encode } from './encode.js';
import { LimitError, stringify, type Json } from './json.js';

/** It crosses as JSON text: `executeJavaScript` on a frame would lose Maps, BigInts and `undefined`. */
export type Outcome =
  | { kind: 'value'; value: Json }
  | { kind: 'threw'; message: string; error: Json; atOnce?: boolean }
  | { kind: 'too-large'; excess: string };

/** What some code returned or threw, as the JSON text of an `Outcome`. */
export function outcomeOf(kind: 'value' | 'threw', value: unknown, atOnce?: boolean, toJson = encode): string {
  try {
    const outcome: Outcome =
      kind === 'value'
        ? { kind, value: toJson(value) }
        : { kind, message: messageOf(value), error: encode(value), atOnce };
    const text = stringify(outcome);
    // `encode` counts characters. Chromium ends a renderer that sends too many bytes, so they are counted here.
    if (text.length * 3 > MAX_REPLY_BYTES && new TextEncoder().encode(text).length > MAX_REPLY_BYTES)
      throw new LimitError(TOO_LARGE);
    return text;
  } catch (error) {
    const isTooLarge = error instanceof LimitError || error instanceof RangeError;
    const outcome: Outcome = isTooLarge
      ? { kind: 'too-large', excess: error instanceof LimitError ? error.message : TOO_LARGE }
      : { kind: 'value', value: { $js: 'Unreadable', value: messageOf(error) } };
    return JSON.stringify(outcome);
  }
}
