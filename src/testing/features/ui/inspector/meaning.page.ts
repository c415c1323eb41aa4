// What an element means to a reader: its label, and in a list, the item that its row shows.
import { firstChildOf, holds, matches, nextSiblingOf, parentOf, shadowOf } from './tree.page.js';

const ROW = 'li, tr, [role="row"], [role="listitem"], [role="option"], [role="treeitem"]';
const FIELD = 'input, textarea, select, [contenteditable]';
const NO_LABEL = `${FIELD}, style, script, [aria-hidden="true" i]`;
const ROW_WITHIN_LEVELS = 6;
/** What has more nodes than this is a region, whose text is not its label. */
const MAX_NODES = 100;

/** The text that tells a row from the next. */
interface Heading {
  row: Element;
  text: string;
  /** As "Row 8" is, beside "Row 9". Any other number may be a counter or a clock. */
  isNumbered: boolean;
}

export interface Meaning {
  label: string[];
  heading?: Heading;
}

const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0');

/** The runs of text in an element, in order. Undefined for a region. */
function textsIn(element: Element, room = { nodes: MAX_NODES }): string[] | undefined {
  const texts = [''];
  for (let node = firstChildOf(shadowOf(element) ?? element); node; node = nextSiblingOf(node)) {
    if (--room.nodes < 0) return undefined;
    if (node instanceof Text) texts.push(texts.pop() + node.data);
    if (!(node instanceof Element) || matches(node, NO_LABEL)) continue;
    const inner = textsIn(node, room);
    if (!inner) return undefined;
    texts.push(...inner, '');
  }
  if (shadowOf(element)) texts.push(element.textContent);
  return texts.map((text) => text.trim()).filter(Boolean);
}

export function labelOf(element: Element): string[] {
  const name = element.getAttribute('aria-label') ?? element.getAttribute('alt');
  if (name) return [name];
  if (matches(element, 'input[type="button" i], input[type="submit" i]')) return [(element as HTMLInputElement).value];
  return (!matches(element, FIELD) && textsIn(element)) || [];
}

/** A later class is often a state, such as `selected`. */
const kindOf = (element: Element | null): string => `${element?.localName}.${element?.classList[0]}`;

const isAlike = (one: Element, other: Element | null): boolean =>
  one.localName === other?.localName &&
  (kindOf(one) === kindOf(other) || one.childElementCount === other.childElementCount) &&
  kindOf(one.firstElementChild) === kindOf(other.firstElementChild);

const twinOf = (element: Element): Element | undefined =>
  [element.previousElementSibling, element.nextElementSibling].find((other) => isAlike(element, other)) ?? undefined;

function headingOf(row: Element): Heading | undefined {
  const twin = twinOf(row);
  if (!twin && !matches(row, ROW)) return undefined;
  const shared = (twin && textsIn(twin)) ?? [];
  const own = (textsIn(row) ?? []).filter((text) => !shared.includes(text));
  const text = own.find((each) => /\p{L}/u.test(each)) ?? own[0];
  if (text === undefined) return undefined;
  return { row, text, isNumbered: !twin || shared.map(withoutNumbers).includes(withoutNumbers(text)) };
}

/** `headings` spares the work for the other elements of a row. */
export function meaningOf(element: Element, headings: Map<Element, Heading | undefined>): Meaning {
  const label = labelOf(element);
  let step: Element | null = element;
  for (let level = 0; step && level < ROW_WITHIN_LEVELS; level++, step = parentOf(step)) {
    if (matches(step, 'td, th') || (step === element && !matches(step, ROW))) continue;
    if (!headings.has(step)) headings.set(step, headingOf(step));
    const heading = headings.get(step);
    // What only its own label tells from the next is a cell, and the row is further out.
    if (matches(step, ROW) || (heading && !label.includes(heading.text))) return { label, heading };
  }
  return { label };
}

export const isSameMeaning = ({ label, heading }: Meaning, other: Meaning): boolean =>
  label.join('\n') === other.label.join('\n') &&
  heading?.row === other.heading?.row &&
  heading?.text === other.heading?.text &&
  heading?.isNumbered === other.heading?.isNumbered;

const holdsAll = (texts: string[], wanted: string[], isExact: boolean): boolean =>
  wanted.every((text) =>
    texts.some((each) => (isExact ? each === text : withoutNumbers(each) === withoutNumbers(text))),
  );

export function isInSameRow(element: Element, { heading }: Meaning): boolean {
  if (!heading) return true;
  const { row, text, isNumbered } = heading;
  const texts = textsIn(row);
  return holds(row, element) && (texts ? holdsAll(texts, [text], isNumbered) : row.textContent.includes(text));
}

function isNumbered(element: Element): boolean {
  const twin = twinOf(element);
  return twin !== undefined && withoutNumbers(labelOf(twin).join()) === withoutNumbers(labelOf(element).join());
}

/** A label may gain text, as a row does under the mouse. */
export const stillMeans = (element: Element, was: Meaning, isExact: boolean): boolean =>
  holdsAll(labelOf(element), was.label, isExact || isNumbered(element)) && isInSameRow(element, was);

/** Whether its label is all that tells it from others like it. */
export function isItem(element: Element): boolean {
  const alike = Array.from(element.parentElement?.children ?? []).filter((other) => kindOf(other) === kindOf(element));
  return alike.length > 2 || isNumbered(element);
}
