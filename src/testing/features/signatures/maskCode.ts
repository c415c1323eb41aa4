import type { Redactor } from '../../../shared/secrets/redactor.js';

/** A comment, or a string with the name that it is given to or compared with. */
const PROSE =
  /(\/\/.*|\/\*[^]*?\*\/)|(?:(?<![\w$])([\w$]+)['"]?\??(?:\s*:\s*\w+)?\s*(?:[=!]=*|:|\?\?|\|\|)\s*)?(['"`])((?:\\[^]|(?!\3)[^\\])*)(?:\3|$)/g;

/** Only comments and strings can hold a secret. As a text, `password: string` would lose its type. */
export function maskCode(redactor: Redactor, code: string): string {
  let previous = { content: '', end: 0 };
  return code.replace(PROSE, (whole, comment?: string, name?: string, quote = '', content = '', at = 0) => {
    if (comment) return redactor.text(comment);
    // As in `'x-api-key': 'value'`.
    const key = /^\s*:\s*$/.test(code.slice(previous.end, at)) ? previous.content : undefined;
    previous = { content, end: at + whole.length };
    if (!content) return whole;
    const closing = whole.endsWith(quote + content + quote) ? quote : '';
    return `${whole.slice(0, -(content.length + closing.length))}${redactor.field(name ?? key, content) as string}${closing}`;
  });
}
