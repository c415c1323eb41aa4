// How the pages of a window lie on each other.
import type { Point, Rectangle } from 'electron';
import type { Page } from '../../../core/pages/page.js';
import type { Pages } from '../../../core/pages/pages.js';
import { ownerOf, viewsIn } from '../../../core/pages/placement.js';

export interface Layer {
  page: Page;
  /** Within the window's content. */
  bounds: Rectangle;
  /** What the layers above leave free of it, in square pixels. With none, it is covered. */
  freeArea: number;
}

/** Those that are shown in the window of this page, from the bottom to the top. */
export function layersAround(pages: Pages, { contents }: Page): Layer[] {
  const window = ownerOf(contents);
  if (!window) return [];
  const [width = 0, height = 0] = window.getContentSize();
  const shown = viewsIn(window).flatMap(({ contents: { id }, bounds, isShown }) => {
    const page = pages.get(id);
    const inWindow = overlap(bounds, { x: 0, y: 0, width, height });
    return page && page.status !== 'empty' && isShown && inWindow ? [{ page, bounds, inWindow }] : [];
  });
  return shown.map(({ page, bounds, inWindow }, index) => {
    const free = shown
      .slice(index + 1)
      .reduce((left, above) => left.flatMap((box) => without(box, above.bounds)), [inWindow]);
    return { page, bounds, freeArea: free.reduce((sum, box) => sum + box.width * box.height, 0) };
  });
}

export const layerAt = (layers: Layer[], point: Point): Layer | undefined =>
  layers.findLast(({ bounds }) => overlap(bounds, { ...point, width: 0.01, height: 0.01 }));

export function overlap(one: Rectangle, other: Rectangle): Rectangle | undefined {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** What is left of a box above, below and beside a hole. */
function without(box: Rectangle, cover: Rectangle): Rectangle[] {
  const hole = overlap(box, cover);
  if (!hole) return [box];
  const [right, bottom] = [hole.x + hole.width, hole.y + hole.height];
  return [
    { ...box, height: hole.y - box.y },
    { ...box, y: bottom, height: box.y + box.height - bottom },
    { ...hole, x: box.x, width: hole.x - box.x },
    { ...hole, x: right, width: box.x + box.width - right },
  ].filter(({ width, height }) => width > 0 && height > 0);
}
