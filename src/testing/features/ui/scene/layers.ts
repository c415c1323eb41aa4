// How the pages of a window lie on each other.
import type { Point, Rectangle } from 'electron';
import type { Page } from '../../../core/pages/page.js';
import type { Pages } from '../../../core/pages/pages.js';
import { overlap, ownerOf, viewsIn } from '../../../core/pages/placement.js';
import { isOpaque } from '../windowSettings.js';

export interface Layer {
  page: Page;
  /** Within the window's content. */
  bounds: Rectangle;
  /** The part of that which the window and the views around it leave. */
  shown: Rectangle;
  /** What the layers above leave free of it, in square pixels. With none, it is covered. */
  freeArea: number;
}

/** Those that are shown in the window of this page, from the bottom to the top. */
export function layersAround(pages: Pages, { contents }: Page): Layer[] {
  const window = ownerOf(contents);
  if (!window) return [];
  const layers = viewsIn(window).flatMap(({ contents: { id }, view, bounds, shown }) => {
    const page = pages.get(id);
    return page && page.status !== 'empty' && shown ? [{ page, bounds, shown, isOpaque: !view || isOpaque(view) }] : [];
  });
  return layers.map(({ page, bounds, shown }, index) => {
    const covers = layers.slice(index + 1).filter((above) => above.isOpaque);
    const free = covers.reduce((left, above) => left.flatMap((box) => without(box, above.shown)), [shown]);
    return { page, bounds, shown, freeArea: free.reduce((sum, box) => sum + box.width * box.height, 0) };
  });
}

/** A view takes the mouse even where it is transparent. */
export const layerAt = (layers: Layer[], point: Point): Layer | undefined =>
  layers.findLast(({ shown }) => overlap(shown, { ...point, width: 0.01, height: 0.01 }));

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
