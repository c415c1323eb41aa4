import { TOKEN_SHAPES } from './tokenShapes.js';
import { valueRange } from './valueRange.js';

export const MASK = '[redacted]';

type NameTest = (name: string) => boolean;

const NAME = String.raw`[\p{L}\p{N}_.-]`;
/** With the backslashes that it gains in JSON inside JSON. */
const QUOTE = String.raw`\\{0,15}["'\x60]`;

/** Each way in which a text names the value that follows. The first group is the name. */
const INTRODUCTIONS = [
  // key=value, "key": value, API key: value, 'key' => value, key%3Dvalue, user%5Bkey%5D=value
  String.raw`(?:%5B|(?<!${NAME}))((?:${NAME}{1,20} (?=key\b))?${NAME}+)(?:(?:${QUOTE}|\]|%5D)\s*(?:=>|[=:])\s*|[ \t]*(?:=>|[=:]|%3D)[ \t]*)`,
  // --key value, '--key', 'value'
  String.raw`(?<![^\s"'])(--[\w-]+)(?:[ \t]+|${QUOTE},\s*)(?!\s|-|${QUOTE}-)`,
  // [['key', 'value'], ['key', 'value']]
  String.raw`(?:\[|\],)\s*\[\s*${QUOTE}(${NAME}+)${QUOTE},\s*`,
  // { name: 'key', value: 'value' }
  String.raw`\b(?:name|key)(?:${QUOTE})?:\s*${QUOTE}(${NAME}+)${QUOTE},\s*(?:${QUOTE})?value(?:${QUOTE})?:\s*`,
];
/** Made at the first use, since they take half a millisecond. */
let introductions: RegExp[] | undefined;

/** Text with none of these names no value. */
const COULD_NAME_A_VALUE = /[=:%,│]|--|Bearer|Basic/;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g;
/** The text was cut before the `@` that would show this to be a password. A port has digits alone. */
const CUT_URL_PASSWORD = /(:\/\/[^\s/:@[]*:)(?!\d*…)[^\s/@…]+(?=…)/g;
/** Git hosts take a token in the user's place. */
const URL_TOKEN = /(https?:\/\/)[^\s/:@"'?#]{12,}(?=@|:x-oauth-basic@|:@)/gi;
const BEARER = /\b(Bearer[ \t]+)(?=[\w.~+/=-]*\d)[\w.~+/=-]{8,}/g;
/** Base64, which a word after "Basic" is not. */
const BASIC =
  /\b(Basic[ \t]+)(?=[A-Za-z][a-z]*[A-Z\d])(?=[A-Z\d]*[a-z])(?:[A-Za-z\d+/]{4}){2,}(?:[A-Za-z\d+/]{2,3}==?)?(?![\w+/])/g;
/** In a query, a long value under one of these everyday names is a credential. */
const SIGNED_QUERY = /([?&](?:key|code|auth|sig|[\w-]{0,20}signature)=)[^&#\s"']{16,}/gi;
/** Headers that are a list or have a scheme, and what people write in words. */
const SPACED_VALUE = /(?:cookies?|authorization|password|passphrase): *$/i;

/** Masks tokens, and the values of secret names, in free text, in time that is linear in its length. */
export function maskText(text: string, isSecret: NameTest): string {
  const shapeless = text.replace(TOKEN_SHAPES, MASK);
  if (!COULD_NAME_A_VALUE.test(text)) return shapeless;
  introductions ??= INTRODUCTIONS.map((source) => new RegExp(source, 'giu'));
  return introductions
    .reduce((masked, pattern) => maskAfter(pattern, masked, isSecret), maskTable(shapeless, isSecret))
    .replace(URL_TOKEN, `$1${MASK}`)
    .replace(CUT_URL_PASSWORD, `$1${MASK}`)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(SIGNED_QUERY, `$1${MASK}`)
    .replace(BASIC, `$1${MASK}`)
    .replace(BEARER, `$1${MASK}`);
}

function maskAfter(pattern: RegExp, text: string, isSecret: NameTest): string {
  let masked = '';
  let copiedTo = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [introduction, name = ''] = match;
    const isFileInMessage = text[match.index - 1] === '/' && introduction === `${name}: `;
    if (isFileInMessage || !isSecret(name)) continue;
    const [start, end] = valueRange(text, pattern.lastIndex, SPACED_VALUE.test(introduction));
    if (start === end) continue;
    masked += text.slice(copiedTo, start) + MASK;
    copiedTo = pattern.lastIndex = end;
  }
  return masked + text.slice(copiedTo);
}

/** `console.table` hands on its drawing, in which the keys head the columns or the rows. */
function maskTable(text: string, isSecret: NameTest): string {
  if (!text.startsWith('┌')) return text;
  const rows = text.split('\n').map((line) => line.split('│'));
  const namesSecret = (cell = ''): boolean => isSecret(cell.trim());
  const secretColumns = rows[1]?.map((cell) => namesSecret(cell)) ?? [];
  const maskRow = (cells: string[]): string[] => {
    const isSecretRow = namesSecret(cells[1]);
    return cells.map((cell, column) =>
      column > 1 && cell.trim() && (isSecretRow || secretColumns[column]) ? ` ${MASK} `.padEnd(cell.length) : cell,
    );
  };
  return rows.map((cells, index) => (index > 1 ? maskRow(cells) : cells).join('│')).join('\n');
}
