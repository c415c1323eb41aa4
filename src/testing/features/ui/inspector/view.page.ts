// What a frame shows.
import type { Box, Point } from './aim.page.js';
import { elementAt, isVisible } from './tree.page.js';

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
