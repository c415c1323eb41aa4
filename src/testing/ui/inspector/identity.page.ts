// Whether an element still means what it meant when it was read. A list may keep a row's elements for another item.
import { childNodesOf, everywhere, lineageOf, parentOf, shadowOf, shadowRootsIn } from './tree.page.js';

const ROW = 'li, tr, [role="row"], [role="listitem"], [role="option"], [role="treeitem"]';
const NOTED = ':not(head *, svg *, br, script, style)';
const FIELD = 'input, textarea, select, [contenteditable]';
const ROW_WITHIN_LEVELS = 6;
/** What has more nodes than this is a region, whose text is not its label. */
const MAX_NODES = 100;

interface Identity {
  label: string[];
  /** For an element in a list, the text that tells its row from the next. */
  heading?: string;
}

interface Remembered extends Identity {
  /** When it came to mean this, and the same with changes of numbers counted. */
  since: number;
  exactSince: number;
}

/** How an element was asked for. */
export interface Asked {
  /** The moment of the reading that its ref or its name comes from. */
  seenAt?: number;
  isExact?: boolean;
  /** The steps of its selector. */
  steps?: string[];
}

const remembered = new WeakMap<Element, Remembered>();
let moment = 0;
let readers = 0;
const observer = new MutationObserver(noteChanges);

/** The runs of text in an element, in order. Undefined for a region. */
function textsIn(element: Element, room = { nodes: MAX_NODES }): string[] | undefined {
  const texts: string[] = [];
  let run = '';
  const endRun = (): unknown => (run.trim() && texts.push(run.trim()), (run = ''));
  for (let node = (shadowOf(element) ?? element).firstChild; node; node = node.nextSibling) {
    if (--room.nodes < 0) return undefined;
    if (node instanceof Text) run += node.data;
    if (!(node instanceof Element) || node.matches(`${FIELD}, style, script`)) continue;
    endRun();
    const inner = textsIn(node, room);
    if (!inner) return undefined;
    texts.push(...inner);
  }
  endRun();
  return shadowOf(element) ? [...texts, element.textContent.trim()].filter(Boolean) : texts;
}

function labelOf(element: Element): string[] {
  const name = element.getAttribute('aria-label') ?? element.getAttribute('alt');
  if (name) return [name];
  if (element.matches('input[type="button" i], input[type="submit" i]')) return [(element as HTMLInputElement).value];
  return (!element.matches(FIELD) && textsIn(element)) || [];
}

const isAlike = (one: Element, other: Element | null): boolean =>
  other?.localName === one.localName && other.childElementCount === one.childElementCount;

const twinOf = (row: Element): Element | undefined =>
  [row.previousElementSibling, row.nextElementSibling].find((other) => isAlike(row, other)) ?? undefined;

const isOneOfMany = (element: Element): boolean =>
  Array.from(element.parentElement?.children ?? []).filter(
    (other) => isAlike(element, other) && other.className === element.className,
  ).length > 2;

/** Those around an element, or itself, that have siblings of their own build. A cell's row is the further one. */
function rowOf(element: Element): Element | undefined {
  let repeated: Element | undefined;
  let step: Element | null = element;
  for (let level = 0; step && level < ROW_WITHIN_LEVELS; level++, step = parentOf(step)) {
    if (step.matches(ROW)) return step;
    if (step !== element && !repeated && !step.matches('td, th') && twinOf(step) && headingOf(step) !== undefined)
      repeated = step;
  }
  return repeated;
}

let headings = new Map<Element, string | undefined>();

function headingOf(row: Element): string | undefined {
  if (headings.has(row)) return headings.get(row);
  const twin = twinOf(row);
  const shared = (twin && textsIn(twin)) ?? [];
  const own = (textsIn(row) ?? []).filter((text) => !shared.includes(text));
  const heading = own.find((text) => /\p{L}/u.test(text)) ?? own[0];
  headings.set(row, heading);
  return heading;
}

function identityOf(element: Element): Identity {
  const row = rowOf(element);
  return { label: labelOf(element), heading: row && headingOf(row) };
}

const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0');

/** As "Row 8" is, beside "Row 9". */
function isNumbered(element: Element): boolean {
  const twin = twinOf(element);
  return twin !== undefined && withoutNumbers(labelOf(twin).join()) === withoutNumbers(labelOf(element).join());
}

function isInSameRow(element: Element, { heading }: Identity): boolean {
  const holdsHeading = (step: Element): boolean => textsIn(step)?.includes(heading as string) === true;
  return heading === undefined || holdsHeading(rowOf(element) ?? parentOf(element) ?? element);
}

/** A label may gain text, as a row does under the mouse. A counter or a clock in it may move on, outside a list. */
function isSame(element: Element, was: Identity, isExact: boolean): boolean {
  const spell = (texts: string[]): string[] => (isExact || isNumbered(element) ? texts : texts.map(withoutNumbers));
  const label = spell(labelOf(element));
  return spell(was.label).every((text) => label.includes(text)) && isInSameRow(element, was);
}

function note(element: Element): void {
  const was = remembered.get(element);
  const is = identityOf(element);
  if (was && was.heading === is.heading && was.label.join() === is.label.join()) return;
  const since = was && isSame(element, was, false) ? was.since : moment;
  const exactSince = was && isSame(element, was, true) ? was.exactSince : moment;
  remembered.set(element, { ...is, since, exactSince });
}

function noteChanges(records: MutationRecord[]): void {
  moment++;
  headings = new Map();
  const changed = records.flatMap(({ target }) =>
    lineageOf(target instanceof Element ? target : parentOf(target)).slice(0, ROW_WITHIN_LEVELS),
  );
  const within = (element: Element): Element[] =>
    textsIn(element)
      ? childNodesOf(element).flatMap((node) => (node instanceof Element ? [node, ...within(node)] : []))
      : [];
  for (const element of new Set([...new Set(changed)].flatMap((each) => [each, ...within(each)]))) note(element);
}

/** Notes what each element means, and each change until `endReading`. Returns the moment. */
export function beginReading(): number {
  moment++;
  headings = new Map();
  for (const element of everywhere(NOTED)) note(element);
  readers++;
  for (const root of [document, ...shadowRootsIn(document)])
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ['aria-label', 'alt', 'value'],
    });
  return moment;
}

export function endReading(): void {
  if (--readers > 0) return;
  readers = 0;
  observer.disconnect();
  headings = new Map();
}

/** A button's own click may change its label, as from Play to Pause. Outside a list, its ref stays good. */
export function acceptLabel(element: Element): void {
  const was = remembered.get(element);
  if (was && was.heading === undefined && !isNumbered(element) && !isOneOfMany(element)) was.label = labelOf(element);
}

export function isInRowAsked(element: Element, { seenAt }: Asked): boolean {
  const was = seenAt === undefined ? undefined : remembered.get(element);
  headings = new Map();
  return !was || isInSameRow(element, was);
}

export function isAsAsked(element: Element, { seenAt, isExact = false, steps }: Asked): boolean {
  if (!element.isConnected) return false;
  if (steps) return element.matches(steps.at(-1) as string) && hostsMatch(element, steps.slice(0, -1));
  if (seenAt === undefined) return true;
  const was = remembered.get(element);
  headings = new Map();
  // One that the reading has not met came while it went on, unless it is in a closed shadow root.
  if (!was) return !isExact || !element.matches(NOTED) || element.getRootNode() !== document;
  return (isExact ? was.exactSince : was.since) <= seenAt && isSame(element, was, isExact);
}

/** The steps that are left when the document is reached are those of frames. */
function hostsMatch(element: Element, steps: string[]): boolean {
  const root = element.getRootNode();
  if (steps.length === 0 || !(root instanceof ShadowRoot)) return true;
  const isFramesStep = !lineageOf(root.host).some((host) => host.matches(steps.at(-1) as string));
  return isFramesStep ? window !== top : hostsMatch(root.host, steps.slice(0, -1));
}
