// A place for the mouse: an element, a point within one, or a point of the window.
import { advice, mention } from '../../../../shared/advice.js';
import { badOption, conflict } from '../../../../shared/failure.js';
import type { Point } from '../inspector/aim.page.js';
import { NotYet } from '../retryOnPage.js';
import { Handle, type Frame } from '../scene/frame.js';
import { layerAt } from '../scene/layers.js';
import type { Scene } from '../scene/scene.js';
import { inWords, locatorIn, noTarget, type Locator } from './locator.js';

export interface Spot {
  locator?: Locator;
  position?: Point;
}

/** A spot that has been found. */
export interface Place {
  element: Handle;
  position?: Point;
}

export function spotIn({ position, text, ...input }: Locator & { position?: Point; text?: string }): Spot {
  const locator = locatorIn(input, text);
  if (!locator && !position) throw noTarget();
  return { locator, position };
}

/** Where a page lies in the window's content, whose pixels its own zoom does not change. */
export function placementOf({ layers }: Scene, { page }: Frame): Point & { zoom: number } {
  const { x = 0, y = 0 } = layers.find((layer) => layer.page === page)?.bounds ?? {};
  page.requireOpen();
  return { x, y, zoom: page.contents.getZoomFactor() };
}

export async function placeInWindow(scene: Scene, point: Point): Promise<Place> {
  const layer = layerAt(scene.layers, point);
  const top = scene.layers.length > 0 ? layer && scene.topOf(layer.page) : scene.main;
  if (layer && !top) {
    const detail = `The view ${layer.page.id} at that point is ${layer.page.status}.`;
    throw new NotYet(conflict('not-visible', detail, advice`See ${mention('GET /dev/windows')}.`));
  }
  const { x, y, zoom } = placementOf(scene, top ?? scene.main);
  const place = top && (await placeInFrame(scene, top, { x: (point.x - x) / zoom, y: (point.y - y) / zoom }));
  if (place) return place;
  throw badOption(
    `No page lies at ${point.x}, ${point.y}.`,
    advice`Count from the top left corner of what ${mention('GET /ui/screenshot')} shows.`,
  );
}

async function placeInFrame(scene: Scene, frame: Frame, point: Point): Promise<Place | undefined> {
  const found = await frame.call('spotAt', point);
  if (!found) return undefined;
  const element = new Handle(frame, found.id);
  const inner = scene.frameIn(element);
  return (inner && (await placeInFrame(scene, inner, found.inFrame))) ?? { element, position: found.position };
}

export async function requireWithin({ element, position }: Place, locator: Locator): Promise<void> {
  if (!position) return;
  const { width, height } = await element.call('gridOf');
  // One with no size is hidden, which is told as that.
  if (width === 0 || height === 0 || (position.x < width && position.y < height)) return;
  throw badOption(
    `The position ${position.x}, ${position.y} is outside ${inWords(locator)}, which is ${Math.round(width)} by ${Math.round(height)}.`,
    "Count from the target's top left corner, or leave out the target to count from the window's.",
  );
}
