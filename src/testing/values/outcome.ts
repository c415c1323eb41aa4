import { messageOf } from '../../ipc/envelope.js';
import { MAX_REPLY_BYTES, TOO_LARGE } from '../limits.js';
import type { Outcome } from '../pages/runtimeProtocol.js';
import { encode } from './encode.js';
import { LimitError } from './json.js';

/** What some code returned or threw, as the JSON text of an `Outcome`. */
export function outcomeOf(kind: 'value' | 'threw', value: unknown): string {
  try {
    const outcome: Outcome =
      kind === 'value' ? { kind, value: encode(value) } : { kind, message: messageOf(value), error: encode(value) };
    const text = JSON.stringify(outcome);
    // `encode` counts characters. Chromium ends a renderer that sends too many bytes, so they are counted here.
    if (text.length * 3 > MAX_REPLY_BYTES && new TextEncoder().encode(text).length > MAX_REPLY_BYTES) {
      throw new LimitError(TOO_LARGE);
    }
    return text;
  } catch (error) {
    const excess = error instanceof LimitError ? error.message : `too large to encode (${messageOf(error)})`;
    return JSON.stringify({ kind: 'too-large', excess } satisfies Outcome);
  }
}
