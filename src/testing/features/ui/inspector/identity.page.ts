// Whether an element still means what it meant when it was read. A list may keep a row's elements for another item.
import { isInSameRow, isItem, isSameMeaning, labelOf, meaningOf, stillMeans } from './meaning.page.js';
import type { Meaning } from './meaning.page.js';
import { stillHasText } from './text.page.js';
import { lineageOf, matches } from './tree.page.js';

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
  hasText?: string;
}

const remembered = new WeakMap<Element, Remembered>();
let moment = 0;

/** Notes what these elements mean now. Returns the moment. */
export function note(elements: Element[]): number {
  const headings = new Map();
  moment++;
  for (const element of elements) {
    const [was, meaning] = [remembered.get(element), meaningOf(element, headings)];
    if (was && isSameMeaning(was, meaning)) continue;
    const isExactlySame = was && stillMeans(element, was, true);
    const since = was && (isExactlySame || stillMeans(element, was, false)) ? was.since : moment;
    remembered.set(element, { ...meaning, since, exactSince: isExactlySame ? was.exactSince : moment });
  }
  return moment;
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

export function isAsAsked(element: Element, { seenAt, isExact = false, steps, hasText }: Asked): boolean {
  if (!element.isConnected || (hasText && !stillHasText(element, hasText))) return false;
  if (steps) return matches(element, steps.at(-1) as string) && hostsMatch(element, steps.slice(0, -1));
  const was = remembered.get(element);
  if (seenAt === undefined || !was) return true;
  return (isExact ? was.exactSince : was.since) <= seenAt && stillMeans(element, was, isExact);
}

/** The steps that are left when the document is reached are those of frames. */
function hostsMatch(element: Element, steps: string[]): boolean {
  const root = element.getRootNode();
  if (steps.length === 0 || !(root instanceof ShadowRoot)) return true;
  const isFramesStep = !lineageOf(root.host).some((host) => matches(host, steps.at(-1) as string));
  return isFramesStep ? window !== top : hostsMatch(root.host, steps.slice(0, -1));
}
