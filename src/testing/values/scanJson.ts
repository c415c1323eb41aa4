import { MAX_DEPTH, TOO_DEEP } from '../limits.js';
import { LimitError } from './json.js';

/** A Map takes three levels of JSON for one of its own. `decode` applies the exact limit. */
const MAX_JSON_DEPTH = MAX_DEPTH * 3 + 3;

/**
 * The first integer in this JSON that parsing would round, such as a 64-bit id. Throws a LimitError at deep nesting,
 * before `JSON.parse` spends seconds on it.
 */
export function firstRoundedInteger(text: string): string | undefined {
  const tokens = /["[\]{}]|(?<![\d.])\d{16,}(?![\d.eE])/g;
  let depth = 0;
  let inexact: string | undefined;
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    if (token === '"') tokens.lastIndex = endOfString(text, tokens.lastIndex);
    else if (token === ']' || token === '}') depth--;
    else if (token !== '[' && token !== '{') inexact ??= isExact(token) ? undefined : token;
    else if (++depth > MAX_JSON_DEPTH) throw new LimitError(TOO_DEEP);
  }
  return inexact;
}

function endOfString(text: string, from: number): number {
  for (let index = from; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === '"') return index + 1;
  }
  return text.length;
}

function isExact(digits: string): boolean {
  const number = Number(digits);
  return String(number) === digits || (Number.isFinite(number) && BigInt(number) === BigInt(digits));
}
