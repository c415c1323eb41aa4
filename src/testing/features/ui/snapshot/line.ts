// How one item is written.
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import type { Item } from './readItems.js';

const MAX_NAME_LENGTH = 300;

/** What stands for the middle of a long text. */
export const CUT = /…\[cut \d+ chars\]…/;

/** A text that is all that an item holds goes on the item's own line. */
function onlyText({ value, states, children }: Item): string | undefined {
  const [first] = children;
  const isOnly = value === undefined && children.length === 1 && first?.role === 'text';
  return isOnly && first.states.every((state) => states.includes(state)) ? first.name : undefined;
}

/** What comes after the colon. */
export const valueShown = (item: Item): string | undefined => onlyText(item) ?? item.value;

export const linesBelow = (item: Item): Item[] => (onlyText(item) === undefined ? item.children : []);

export function lineOf(item: Item, ref: string | undefined, maxLength: number, redactor: Redactor): string {
  const { role, name, states } = item;
  // Masked before it is cut, which could part a secret from its name.
  const quote = (raw: string, limit: number): string => JSON.stringify(cutMiddle(redactor.text(raw), limit));
  const value = valueShown(item);
  const words = [
    role,
    name && quote(name, role === 'text' ? maxLength : MAX_NAME_LENGTH),
    ref && `[ref=${ref}]`,
    ...states.map((state) => `[${state.includes('=') ? redactor.text(state) : state}]`),
  ];
  return words.filter(Boolean).join(' ') + (value === undefined ? '' : `: ${quote(value, maxLength)}`);
}

function cutMiddle(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor(maxLength / 2);
  return `${text.slice(0, half)}…[cut ${text.length - 2 * half} chars]…${text.slice(text.length - half)}`.toWellFormed();
}
