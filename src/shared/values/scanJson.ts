import { MAX_DEPTH, TOO_DEEP } from '../limits.js';
import { LimitError } from './json.js';

/** A Map takes three levels of JSON for one of its own. `decode` applies the exact limit. */
const MAX_JSON_DEPTH = MAX_DEPTH * 3 + 5;
const SAFE_DIGITS = 15;

/**
 * The first integer in this JSON that parsing would round, such as a 64-bit id. Throws a LimitError at deep nesting,
 * before `JSON.parse` spends seconds on it.
 */
export function firstRoundedInteger(text: string): string | undefined {
  let depth = 0;
  let inexact: string | undefined;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === '"') {
      for (index++; index < text.length && text.charAt(index) !== '"'; index++)
        if (text.charAt(index) === '\\') index++;
    } else if (character === '[' || character === '{') {
      if (++depth > MAX_JSON_DEPTH) throw new LimitError(TOO_DEEP);
    } else if (character === ']' || character === '}') {
      depth--;
    } else if (isDigit(character)) {
      const start = index;
      while (isDigit(text.charAt(index + 1))) index++;
      const isLong =
        index - start >= SAFE_DIGITS && text.charAt(start - 1) !== '.' && !/[.eE]/.test(text.charAt(index + 1));
      if (isLong && !inexact && !isExact(text.slice(start, index + 1))) inexact = text.slice(start, index + 1);
    }
  }
  return inexact;
}

const isDigit = (character: string): boolean => character >= '0' && character <= '9';

function isExact(digits: string): boolean {
  const number = Number(digits);
  return String(number) === digits || (Number.isFinite(number) && BigInt(number) === BigInt(digits));
}
