import tokensOf from 'js-tokens';
import { MASK } from '../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';

const TEXT = /^(\}|['"`])([^]*?)(\$\{|['"`])?$/;
const COMPARISON = /^[=!]==?$/;
const TYPE_NAMES = /^(?:string|number|boolean|undefined|object|function)$/;

/** What is known between one pair of brackets. */
interface Bracket {
  /** The names that the present expression is given to. */
  targets: string[];
  /** The text before the last comma, as in `set('apiKey', …)` and `{ name: 'apiKey', value: … }`. */
  label?: string;
  openConditions: number;
}

/** Only comments and strings can hold a secret. As a text, `password: string` would lose its type. */
export function maskCode(redactor: Redactor, code: string): string {
  const outer: Bracket[] = [];
  let bracket: Bracket = { targets: [], openConditions: 0 };
  /** The last name or text, and the token before this one. */
  let last = { word: '', isText: false };
  let previous = '';
  let isNewLine = false;

  const maskText = (content: string): string => {
    const isLabelled = bracket.targets.length === 0 || bracket.targets.includes('value');
    const names = COMPARISON.test(previous) ? [last.word] : [...bracket.targets, isLabelled && bracket.label];
    const isSecret = content !== '' && !TYPE_NAMES.test(content) && names.some((name) => redactor.hides(name, content));
    return isSecret ? MASK : redactor.text(content);
  };

  const punctuate = (mark: string): void => {
    if ('([{'.includes(mark)) {
      outer.push(bracket);
      bracket = { targets: mark === '[' && previous === '=' ? [...bracket.targets] : [], openConditions: 0 };
    } else if (')]}'.includes(mark)) bracket = outer.pop() ?? bracket;
    else if (mark === ',' || mark === ';') {
      const isLabel = mark === ',' && last.isText && !'])}'.includes(previous);
      bracket = { targets: [], label: isLabel ? last.word : undefined, openConditions: 0 };
    } else if (mark === '?') bracket.openConditions++;
    else if (mark === ':' && bracket.openConditions > 0) {
      bracket.openConditions--;
      // As in `token?: string`.
      if (previous === '?') bracket.targets.push(last.word);
    } else if (/^(?::|(?:\|\||\?\?)?=)$/.test(mark)) bracket.targets.push(last.word);
    else if (mark === '||' || mark === '??') bracket.targets.push(last.word);
  };

  return Array.from(tokensOf(code), ({ type, value }) => {
    if (type.endsWith('Comment')) return redactor.text(value);
    if (type === 'LineTerminatorSequence') isNewLine = true;
    if (type === 'LineTerminatorSequence' || type === 'WhiteSpace') return value;
    let shown = value;
    if (type === 'Punctuator') punctuate(value);
    else if (type === 'StringLiteral' || type.includes('Template')) {
      const [, opening = '', content = '', closing = ''] = TEXT.exec(value) ?? [];
      shown = opening + maskText(content) + closing;
      last = { word: content, isText: true };
    } else {
      // A statement with no semicolon has ended.
      if (isNewLine && /[\w$'"`)\]}]$/.test(previous)) bracket = { targets: [], openConditions: 0 };
      last = { word: value, isText: false };
    }
    previous = value;
    isNewLine = false;
    return shown;
  }).join('');
}
