// What scrolls in a frame, and how far.
import type { ScrollPosition } from '../outputs.js';
import { descendantsOf, everywhere, lineageOf, matches } from './tree.page.js';

/** The result puts all that is around the element back to where it is scrolled now. */
export function scrollUndoer(element: Element): () => void {
  const positions = lineageOf(element).map((step) => ({ step, left: step.scrollLeft, top: step.scrollTop }));
  return () => positions.forEach(({ step, ...position }) => step.scrollTo({ ...position, behavior: 'instant' }));
}

const undoers: (() => void)[] = [];

export const rememberScroll = (element: Element): void => void undoers.unshift(scrollUndoer(element));

export const restoreScroll = (): void => undoers.splice(0).forEach((undo) => undo());

export function reveal(element: Element): void {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

function canScroll(element: Element): boolean {
  const { overflowX, overflowY } = getComputedStyle(element);
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = element;
  const scrolls = (overflow: string): boolean => overflow === 'auto' || overflow === 'scroll';
  return (scrolls(overflowX) && scrollWidth > clientWidth) || (scrolls(overflowY) && scrollHeight > clientHeight);
}

const area = ({ clientWidth, clientHeight }: Element): number => clientWidth * clientHeight;

const largestScroller = (elements: Element[]): Element | undefined =>
  elements.filter(canScroll).sort((a, b) => area(b) - area(a))[0];

/** Itself, or one that fills most of it, as in a grid or an editor, or else the nearest around it. */
export function scrollerFor(element: Element): Element {
  const isWhole = canScroll(element) || matches(element, 'html, body');
  const inner = isWhole ? undefined : largestScroller(descendantsOf(element));
  if (inner && area(inner) > area(element) / 2) return inner;
  return lineageOf(element).find(canScroll) ?? document.documentElement;
}

export function scrollPosition(element: Element): ScrollPosition {
  const scroller = element === document.documentElement ? (document.scrollingElement ?? element) : element;
  return {
    left: Math.round(scroller.scrollLeft),
    top: Math.round(scroller.scrollTop),
    maxLeft: scroller.scrollWidth - scroller.clientWidth,
    maxTop: scroller.scrollHeight - scroller.clientHeight,
  };
}

/** The page if that scrolls, or else its largest scroller: an app's shell seldom scrolls itself. */
export function mainScroller(): Element {
  const root = document.documentElement;
  const page = document.scrollingElement ?? root;
  const isLocked = [root, document.body].some((element) => element && getComputedStyle(element).overflowY === 'hidden');
  if (page.scrollHeight > page.clientHeight && !isLocked) return root;
  return largestScroller(everywhere('*')) ?? root;
}
