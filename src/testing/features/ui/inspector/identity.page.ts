// Whether an element still means what it meant when it was read. A list may keep a row's elements for another item.
import { isInSameRow, isItem, labelOf, meaningOf, ROW_WITHIN_LEVELS, stillMeans, textsIn } from './meaning.page.js';
import type { Meaning } from './meaning.page.js';
import { childNodesOf, everywhere, lineageOf, parentOf, shadowRootsIn } from './tree.page.js';

const NOTED = ':not(head *, svg *, br, script, style)';

interface Remembered extends Meaning {
  /** When it came to mean this, and the same with every change of a number counted. */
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

function note(elements: Iterable<Element>): void {
  const headings = new Map();
  moment++;
  for (const element of elements) {
    const was = remembered.get(element);
    const isExactlySame = was && stillMeans(element, was, true);
    const since = was && (isExactlySame || stillMeans(element, was, false)) ? was.since : moment;
    remembered.set(element, {
      ...meaningOf(element, headings),
      since,
      exactSince: isExactlySame ? was.exactSince : moment,
    });
  }
}

const withAllInside = (element: Element): Element[] => [
  element,
  ...(textsIn(element) ? childNodesOf(element) : []).flatMap((node) =>
    node instanceof Element ? withAllInside(node) : [],
  ),
];

function noteChanges(records: MutationRecord[]): void {
  const around = records.flatMap(({ target }) =>
    lineageOf(target instanceof Element ? target : parentOf(target)).slice(0, ROW_WITHIN_LEVELS),
  );
  note(new Set([...new Set(around)].flatMap(withAllInside)));
}

/** Notes what each element means, and each change until `endReading`. Returns the moment. */
export function beginReading(): number {
  note(everywhere(NOTED));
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
}

/** A button's own click may change its label, as from Play to Pause. Its ref stays good, if its row does. */
export function acceptLabel(element: Element): void {
  const was = remembered.get(element);
  if (was && !isItem(element)) was.label = labelOf(element);
}

export function isInRowAsked(element: Element, { seenAt }: Asked): boolean {
  const was = seenAt === undefined ? undefined : remembered.get(element);
  return !was || isInSameRow(element, was);
}

export function isAsAsked(element: Element, { seenAt, isExact = false, steps }: Asked): boolean {
  if (!element.isConnected) return false;
  if (steps) return element.matches(steps.at(-1) as string) && hostsMatch(element, steps.slice(0, -1));
  if (seenAt === undefined) return true;
  const was = remembered.get(element);
  // One that the reading has not met came while it went on, unless it is in a closed shadow root.
  if (!was) return !isExact || !element.matches(NOTED) || element.getRootNode() !== document;
  return (isExact ? was.exactSince : was.since) <= seenAt && stillMeans(element, was, isExact);
}

/** The steps that are left when the document is reached are those of frames. */
function hostsMatch(element: Element, steps: string[]): boolean {
  const root = element.getRootNode();
  if (steps.length === 0 || !(root instanceof ShadowRoot)) return true;
  const isFramesStep = !lineageOf(root.host).some((host) => host.matches(steps.at(-1) as string));
  return isFramesStep ? window !== top : hostsMatch(root.host, steps.slice(0, -1));
}
