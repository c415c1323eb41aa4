import type { NativeImage } from 'electron';
import type { Core } from '../../../core/feature.js';
import { ownerOf, typeOf } from '../../../core/pages/placement.js';
import type { Dom, Handle } from '../dom.js';
import { blocked } from '../input/reach.js';
import { Finder, type Locator } from '../locate.js';
import { withPageLock } from '../pageLock.js';
import { retryOnPage } from '../retryOnPage.js';
import { capture } from './capture.js';
import { overlay, viewsOn } from './childViews.js';

export async function takeScreenshot(core: Core, dom: Dom, locator?: Locator, maxWidth = Infinity): Promise<Buffer> {
  const image = await withPageLock(dom.page, dom.deadline, async () =>
    locator ? ofElement(dom, await new Finder(dom, core.redactor).one(locator), locator) : ofPage(core, dom),
  );
  const { width, height } = image.getSize();
  if (width <= maxWidth) return image.toPNG();
  return image.resize({ width: maxWidth, height: Math.max(1, Math.round((height * maxWidth) / width)) }).toPNG();
}

async function ofPage({ pages }: Core, dom: Dom): Promise<NativeImage> {
  const { contents } = dom.page;
  let image = await capture(dom);
  const owner = typeOf(contents) === 'window' ? ownerOf(contents) : undefined;
  if (!owner) return image;
  const scale = image.getSize().width / owner.getContentBounds().width;
  for (const { contents: view, origin } of viewsOn(owner.contentView)) {
    if (view === contents || pages.get(view.id)?.status !== 'ready') continue;
    const top = await retryOnPage(
      pages,
      { window: view.id, deadline: dom.deadline, intent: 'watch', isPatient: false },
      capture,
    );
    image = overlay(image, top, { x: Math.round(origin.x * scale), y: Math.round(origin.y * scale) });
  }
  return image;
}

/** It is scrolled into view for the picture, and back again. */
async function ofElement(dom: Dom, element: Handle, locator: Locator): Promise<NativeImage> {
  const aim = await dom.on(element, 'aim', false, false);
  if ('obstacle' in aim && !(await dom.on(element, 'anyVisible'))) throw blocked(locator, aim.obstacle);
  const owners = await dom.ownersOf(element.frameId);
  const lineage = [element, ...owners];
  await Promise.all(lineage.map((handle) => dom.on(handle, 'rememberScroll')));
  try {
    await dom.on(element, 'reveal');
    const image = await capture(dom);
    let box = await dom.on(element, 'boxOf');
    for (const owner of owners) box = await dom.on(owner, 'boxThrough', box);

    const size = image.getSize();
    const scale = size.width / (await dom.inTop('viewport')).width;
    const span = (start: number, length: number, limit: number): [number, number] => {
      const from = Math.max(0, Math.round(start * scale));
      return [from, Math.min(limit, Math.round((start + length) * scale)) - from];
    };
    const [[x, width], [y, height]] = [span(box.x, box.width, size.width), span(box.y, box.height, size.height)];
    if (width > 0 && height > 0) return image.crop({ x, y, width, height });
    throw blocked(locator, { reason: 'not-visible', how: 'is not visible: no pixel of it is in the window' });
  } finally {
    await Promise.allSettled(lineage.map(({ frameId }) => dom.call(frameId, 'restoreScroll')));
  }
}
