// What a frame shows, and how it is scrolled.
import type { Box, Point } from './aim.page.js';
import { elementAt, everywhere, isVisible, lineageOf } from './tree.page.js';

export const isHidden = (): boolean => document.hidden;

export const viewport = (): Box => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

export async function frames(count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

export function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

export const anyVisible = (...elements: Element[]): boolean => elements.some(isVisible);

export const isHoveredAt = ({ x, y }: Point): boolean => elementAt(x, y)?.matches(':hover') ?? true;

const scrolled = new Map<Element, ScrollToOptions>();

export function rememberScroll(element: Element): void {
  for (const step of lineageOf(element)) scrolled.set(step, { left: step.scrollLeft, top: step.scrollTop });
}

export function reveal(element: Element): void {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

export function restoreScroll(): void {
  for (const [element, position] of scrolled) element.scrollTo({ ...position, behavior: 'instant' });
  scrolled.clear();
}

export interface ScrollPosition {
  left: number;
  top: number;
  maxLeft: number;
  maxTop: number;
}

function canScroll(element: Element): boolean {
  const { overflowX, overflowY } = getComputedStyle(element);
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = element;
  const scrolls = (overflow: string): boolean => overflow === 'auto' || overflow === 'scroll';
  return (scrolls(overflowX) && scrollWidth > clientWidth) || (scrolls(overflowY) && scrollHeight > clientHeight);
}

/** Of the nearest scroller around the element, or itself. */
export function scrollPosition(element: Element): ScrollPosition {
  const scroller = lineageOf(element).find(canScroll) ?? document.scrollingElement ?? document.documentElement;
  return {
    left: Math.round(scroller.scrollLeft),
    top: Math.round(scroller.scrollTop),
    maxLeft: scroller.scrollWidth - scroller.clientWidth,
    maxTop: scroller.scrollHeight - scroller.clientHeight,
  };
}

/** The page if that scrolls, or else its largest scroller: an app's shell seldom scrolls itself. */
export function mainScroller(): Element[] {
  const root = document.documentElement;
  const page = document.scrollingElement ?? root;
  const isLocked = [root, document.body].some((element) => element && getComputedStyle(element).overflowY === 'hidden');
  if (page.scrollHeight > page.clientHeight && !isLocked) return [root];
  const area = ({ clientWidth, clientHeight }: Element): number => clientWidth * clientHeight;
  const scrollers = everywhere('*').filter(canScroll);
  return [scrollers.sort((a, b) => area(b) - area(a))[0] ?? root];
}
