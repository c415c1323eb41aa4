// What a frame shows.
import type { Box, Point } from './aim.page.js';
import { editorAround } from './controls.page.js';
import { elementAt } from './tree.page.js';

export { isVisible } from './tree.page.js';

export const isHidden = (): boolean => document.hidden;

export const rootElement = (): Element => document.documentElement;

export const viewport = (): Box => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

export async function frames(count: number): Promise<void> {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

export function boxOf(element: Element): Box {
  const { x, y, width, height } = (editorAround(element) ?? element).getBoundingClientRect();
  return { x, y, width, height };
}

export const isHoveredAt = ({ x, y }: Point): boolean => elementAt(x, y)?.matches(':hover') ?? true;
