import { screen, type NativeImage, type Rectangle } from 'electron';
import { now } from '../../../../shared/clock.js';
import { ownerOf, typeOf } from '../../../core/pages/placement.js';
import type { Context } from '../../../core/routing/route.js';
import { blocked } from '../input/reach.js';
import { patienceWithin } from '../scene/enterFrames.js';
import type { Handle } from '../scene/frame.js';
import type { Layer } from '../scene/layers.js';
import type { Scene } from '../scene/scene.js';
import { Finder } from '../targets/finder.js';
import type { Locator } from '../targets/locator.js';
import { asOnScreen, capture, notDrawn } from './capture.js';
import { compose } from './compose.js';
import { toPng } from './png.js';

/** When a page was last scrolled back, after the picture of an element. */
let scrolledAt = -Infinity;

export async function takeScreenshot(
  { redactor, previousReplyAt }: Context,
  scene: Scene,
  locator?: Locator,
  maxWidth = Infinity,
): Promise<Buffer> {
  const image = locator
    ? await ofElement(scene, await new Finder(scene, redactor).one(locator), locator)
    : await ofWindow(scene, Math.max(previousReplyAt, scrolledAt));
  const { width, height } = image.getSize();
  if (width <= maxWidth) return toPng(image);
  return toPng(image.resize({ width: maxWidth, height: Math.max(1, Math.round((height * maxWidth) / width)) }));
}

/** It has all that the caller can have heard of, and all that a page has loaded. */
async function ofWindow(scene: Scene, heardAt: number): Promise<NativeImage> {
  const { layers, main, deadline } = scene;
  const changedAt = Math.max(heardAt, ...scene.tops.map(({ page }) => now() - (Date.now() - page.documentSince)));
  const window = ownerOf(main.page.contents);
  if (!window || layers.length === 0) return capture(main, changedAt);

  // One that is covered may show through, and one that loads or hangs is still on the screen.
  const pictureOf = async ({ page, freeArea }: Layer): Promise<NativeImage | undefined> => {
    const top = scene.topOf(page);
    if (top) return capture(top, changedAt);
    const image = await asOnScreen(page, patienceWithin(deadline)).catch(() => undefined);
    // A gap in its place would pass for a blank view.
    if (!image && freeArea > 0 && page.status === 'busy') throw notDrawn(page.id);
    return image;
  };
  const images = await Promise.all(layers.map(pictureOf));
  const pictures = layers.flatMap((layer, index) => (images[index] ? [{ ...layer, image: images[index] }] : []));
  const [first] = pictures;
  if (!first || window.isDestroyed()) throw notDrawn(main.page.id);
  if (pictures.length === 1 && typeOf(first.page.contents) === 'window') return first.image;

  const { scaleFactor } = screen.getDisplayMatching(window.getBounds());
  const inPixels = ({ x, y, width, height }: Rectangle): Rectangle => {
    const scaled = (length: number): number => Math.round(length * scaleFactor);
    return { x: scaled(x), y: scaled(y), width: scaled(width), height: scaled(height) };
  };
  const placed = pictures.map(({ image, bounds, shown }) => ({ image, at: inPixels(bounds), shown: inPixels(shown) }));
  return compose(inPixels(window.getContentBounds()), window.getBackgroundColor(), placed);
}

/** It is scrolled into view for the picture, and back again. */
async function ofElement(scene: Scene, element: Handle, locator: Locator): Promise<NativeImage> {
  const { top } = element.frame;
  scene.subject = top.page;
  const aim = await element.call('aim', { needsEnabled: false, mayScroll: false });
  if ('obstacle' in aim && !(await element.call('isVisible'))) throw blocked(locator, aim.obstacle);
  const owners = element.frame.owners.filter(({ frame }) => frame.top === top);
  const lineage = [element, ...owners];
  await Promise.all(lineage.map((handle) => handle.call('rememberScroll')));
  try {
    await element.call('reveal');
    const image = await capture(top);
    let box = await element.call('boxOf');
    for (const owner of owners) box = await owner.call('boxThrough', box);

    const size = image.getSize();
    const scale = size.width / (await top.call('viewport')).width;
    const span = (start: number, length: number, limit: number): [number, number] => {
      const from = Math.max(0, Math.round(start * scale));
      return [from, Math.min(limit, Math.round((start + length) * scale)) - from];
    };
    const [[x, width], [y, height]] = [span(box.x, box.width, size.width), span(box.y, box.height, size.height)];
    if (width > 0 && height > 0) return image.crop({ x, y, width, height });
    throw blocked(locator, { reason: 'not-visible', how: 'is not visible: no pixel of it is in the window' });
  } finally {
    await Promise.allSettled(lineage.map(({ frame }) => frame.call('restoreScroll')));
    scrolledAt = now();
  }
}
