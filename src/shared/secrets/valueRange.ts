const OPENING_QUOTE = /\\*["'`]/y;
/** With the name that `util.inspect` puts before it, as in `Map(1) {`. */
const OPENING_BRACKET = /(?:(?:[A-Z]\w*(?:\(\d+\))?|\[Object: null prototype]) )?[[{]/y;
/** `util.inspect` splits a long text at its line ends. */
const JOIN = /["'`] \+\n\s*["'`]/y;
const BUFFER = /<Buffer[^>]*>?/y;
const HARMLESS = /(?:true|false|null|undefined)(?![^\s,;&)\]}])/y;
const WORD = /(?:(?:Bearer|Basic|Digest|Token)[ \t]+)?[^\s&"]+/iy;
const LINE_END = /[\r\n"]|,? [\w-]+: | [}\]]|$/g;

/**
 * Where the value that begins at `start` lies in a text. One that never closes runs to the end.
 * `mayHoldSpaces` takes an unquoted value up to the end of its line or the next field.
 */
export function valueRange(text: string, start: number, mayHoldSpaces: boolean): [number, number] {
  const quote = matchAt(OPENING_QUOTE, text, start);
  if (quote) return [start + quote.length, lastClosingQuote(text, start + quote.length, quote)];
  const opening = matchAt(OPENING_BRACKET, text, start);
  if (opening) return [start, closingBracket(text, start + opening.length - 1)];
  if (matchAt(HARMLESS, text, start)) return [start, start];

  let end = start + (matchAt(BUFFER, text, start) || matchAt(WORD, text, start)).length;
  if (mayHoldSpaces) {
    LINE_END.lastIndex = end;
    end = (LINE_END.exec(text) as RegExpExecArray).index;
  }
  // Punctuation at the end belongs to the sentence or the object around the value.
  while (end > start && ",;)]}'\\".includes(text[end - 1] as string)) end--;
  return [start, end];
}

function lastClosingQuote(text: string, from: number, quote: string): number {
  let end = closingQuote(text, from, quote);
  for (let join; (join = matchAt(JOIN, text, end));) end = closingQuote(text, end + join.length, join.slice(-1));
  return end;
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
