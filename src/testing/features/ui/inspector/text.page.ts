// The text that a frame shows. What is typed into a field does not count.
import { CONTROL } from './controls.page.js';
import { idOf } from './ids.page.js';
import { seenElements } from './seen.page.js';
import { childNodesOf, closest, lineageOf, matches, parentOf, shadowOf } from './tree.page.js';

export interface TextMatch {
  id: number;
  /** The whole text counts for more than a part, and then a control for more than what only says the same. */
  rank: number;
}

const plainText = (text: string): string =>
  text
    .replace(/[\p{Co}\xad]/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize()
    .toLowerCase();

const BUTTON_WORDS: Record<string, string> = { button: '', submit: 'Submit', reset: 'Reset', file: 'Choose File' };

/** Of an `<input>` that is drawn as a button. */
export const buttonText = ({ type, value }: HTMLInputElement): string =>
  type in BUTTON_WORDS ? (type !== 'file' && value) || (BUTTON_WORDS[type] as string) : '';

export const isInline = (display: string): boolean => display === 'inline' || display === 'contents';

/** The strings in its `content`. What follows a slash is only for screen readers. */
export function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none') return '';
  const parts = content.match(/url\("(?:\\.|[^"\\])*"\)|"(?:\\.|[^"\\])*"|\/.*/g) ?? [];
  return parts
    .map((part) => (part.startsWith('"') ? part.slice(1, -1).replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1') : ''))
    .join('');
}

/** Gives the text in an element, and reads each element once. */
function textReader(isSeen: (element: Element) => boolean): (element: Element) => string {
  const known = new Map<Element, string>();
  const read = (element: Element): string => {
    const isShown = isSeen(element);
    if (element instanceof HTMLSelectElement) return isShown ? ` ${element.selectedOptions[0]?.label ?? ''} ` : '';
    if (element instanceof HTMLInputElement) return isShown ? ` ${buttonText(element)} ` : '';
    const { display, contentVisibility } = getComputedStyle(element);
    if (display === 'none' || contentVisibility === 'hidden') return '';
    const showsOwn = isShown && !matches(element, 'textarea, details:not([open]), canvas, iframe');
    const parts = childNodesOf(element).map((node) =>
      node instanceof Element ? textIn(node) : showsOwn && node instanceof Text ? node.data : '',
    );
    if (isShown) parts.unshift(generatedText(element, '::before'));
    if (isShown) parts.push(generatedText(element, '::after'));
    return /^(?:inline|contents)/.test(display) && element.localName !== 'br' ? parts.join('') : ` ${parts.join('')} `;
  };
  const textIn = (element: Element): string => {
    if (!known.has(element)) known.set(element, read(element));
    return known.get(element) as string;
  };
  return (element) => plainText(textIn(element));
}

function seenTextReader(): (element: Element) => string {
  const seen = seenElements();
  return textReader((element) => innerWidth > 0 && seen.has(element));
}

export function showsText(text: string, scopes: Element[] = [document.documentElement]): boolean {
  const textOf = seenTextReader();
  return scopes.some((scope) => textOf(scope).includes(plainText(text)));
}

/** All the text that each had when it matched. To tell anew what can be seen would take too long for an event. */
const matchedWith = new WeakMap<Element, string>();

export const stillHasText = (element: Element, text: string): boolean =>
  (!shadowOf(element) && element.textContent !== '' && matchedWith.get(element) === element.textContent) ||
  textReader(() => true)(element).includes(plainText(text));

/** The innermost elements that show the text, of all or of `candidates`. */
export function withText(text: string, candidates?: Element[]): TextMatch[] {
  const [wanted, textOf] = [plainText(text), seenTextReader()];
  const has = (node: Node): node is Element => node instanceof Element && textOf(node).includes(wanted);
  const withInner = (element: Element): Element[] => [element, ...childNodesOf(element).filter(has).flatMap(withInner)];
  const all = candidates?.filter(has) ?? [document.documentElement].filter(has).flatMap(withInner);
  const outer = new Set(all.flatMap((element) => lineageOf(element).slice(1)));
  // A slot has no box to aim at.
  const boxed = (element: Element): Element =>
    element instanceof HTMLSlotElement && !candidates ? boxed(parentOf(element) as Element) : element;
  const innermost = [...new Set(all.filter((element) => !outer.has(element)).map(boxed))];
  for (const element of innermost) matchedWith.set(element, element.textContent);
  return innermost.map((element) => ({
    id: idOf(element),
    rank: 2 * Number(textOf(element) === wanted) + Number(closest(element, CONTROL) !== undefined),
  }));
}
