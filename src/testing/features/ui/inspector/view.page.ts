// What a frame shows.
import type { Box, Point } from './aim.page.js';
import { editorAround } from './controls.page.js';
import { elementAt, matches } from './tree.page.js';

export { isVisible } from './tree.page.js';

export const isHidden = (): boolean => document.hidden;

/** Chromium's own limit is 500 ms from the first frame. */
const PAINT_HOLD_MS = 1000;

/** Until a web page has something to show, Chromium keeps the last one on the screen for a while, and drops all input. */
export function isHoldingPaint(): boolean {
  const [{ domInteractive = 0 } = {}] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const isNew = performance.now() < domInteractive + PAINT_HOLD_MS;
  return (
    isNew && location.protocol.startsWith('http') && performance.getEntriesByName('first-contentful-paint').length === 0
  );
}

export const rootElement = (): Element => document.documentElement;

export const viewport = (): Box => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

export async function frames(count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

export function boxOf(element: Element): Box {
  const { x, y, width, height } = (editorAround(element) ?? element).getBoundingClientRect();
  return { x, y, width, height };
}

export function isHoveredAt({ x, y }: Point): boolean {
  const hit = elementAt(x, y);
  return !hit || matches(hit, ':hover');
}
