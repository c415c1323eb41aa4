export const MASK = '[redacted]';

// A name, an optional closing quote (escaped in JSON inside JSON), and then `=` (also percent-encoded), `:` or `=>`.
const ASSIGNMENT = /(?<![\p{L}\p{N}_.-])([\p{L}\p{N}_.-]+)(\\*["'`\]])?[ \t]*(?:=>|[=:]|%3[Dd])[ \t]*/gu;
const OPTION_WITH_VALUE = /(?<=^|\s)(--[\w-]+)([ \t]+)(?!-)\S+/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g;
const BEARER = /\b(Bearer[ \t]+)(?=[\w.~+/=-]*\d)[\w.~+/=-]{8,}/g;

const OPENING_QUOTE = /\\*["'`]/y;
/** With the name that `util.inspect` puts before it, as in `Map(1) {`. */
const OPENING_BRACKET = /(?:(?:[A-Z]\w*(?:\(\d+\))?|\[Object: null prototype]) )?[[{]/y;
const HARMLESS = /(?:true|false|null|undefined)(?![^\s,;&)\]}])/y;
const BARE_VALUE = /(?:(?:Bearer|Basic|Digest|Token)[ \t]+)?[^\s&"]+/iy;
const REST_OF_LINE = /[^\r\n"]+/y;

/** Masks the values of secret names in free text, in one pass. A value that never closes is masked to the end. */
export function maskText(text: string, isSecret: (name: string) => boolean): string {
  let masked = '';
  let copiedTo = 0;
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [assignment, name = ''] = match;
    if (match.index < copiedTo || !isSecret(name)) continue;
    const [start, end] = valueRange(text, match.index + assignment.length, name);
    if (start === end) continue;
    masked += text.slice(copiedTo, start) + MASK;
    copiedTo = end;
  }
  return (masked + text.slice(copiedTo))
    .replace(OPTION_WITH_VALUE, (whole, name: string, gap: string) => (isSecret(name) ? name + gap + MASK : whole))
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(BEARER, `$1${MASK}`);
}

function valueRange(text: string, start: number, name: string): [number, number] {
  const quote = matchAt(OPENING_QUOTE, text, start);
  if (quote) return [start + quote.length, closingQuote(text, start + quote.length, quote)];
  const opening = matchAt(OPENING_BRACKET, text, start);
  if (opening) return [start, closingBracket(text, start + opening.length - 1)];
  if (matchAt(HARMLESS, text, start)) return [start, start];

  // A cookie header is a list of secrets under names of the site's choosing.
  const bare = matchAt(/cookies?$/i.test(name) ? REST_OF_LINE : BARE_VALUE, text, start);
  // Punctuation at the end belongs to the sentence or the object around the value.
  let length = bare.length;
  while (length > 0 && ",;)]}'\\".includes(bare[length - 1] as string)) length--;
  return [start, start + length];
}

/** `quote` includes the backslashes of its own level of escaping, and a quote with more of them is inside the value. */
function closingQuote(text: string, from: number, quote: string): number {
  const escapes = quote.length - 1;
  let backslashes = 0;
  for (let index = from; index < text.length; index++) {
    if (text[index] === quote.at(-1) && backslashes % (2 * escapes + 2) === escapes) return index - escapes;
    backslashes = text[index] === '\\' ? backslashes + 1 : 0;
  }
  return text.length;
}

function closingBracket(text: string, from: number): number {
  let depth = 0;
  for (let index = from; index < text.length; index++) {
    const char = text[index];
    if (char === '{' || char === '[') depth++;
    else if ((char === '}' || char === ']') && --depth === 0) return index + 1;
    else if (char === '"' || char === "'" || char === '\\') {
      const quote = matchAt(OPENING_QUOTE, text, index);
      if (quote) index = closingQuote(text, index + quote.length, quote) + quote.length - 1;
      else while (text[index + 1] === '\\') index++;
    }
  }
  return text.length;
}

function matchAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0] ?? '';
}
