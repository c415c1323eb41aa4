import type { NativeImage } from 'electron';
import { advice, mention } from '../../../../shared/advice.js';
import { conflict, type Failure } from '../../../../shared/failure.js';
import { ownerOf } from '../../../core/pages/placement.js';
import type { Dom } from '../dom.js';
import { nextFrames } from '../retryOnPage.js';

/** By the fourth, what the page drew in the first has been handed to the display. */
const FRAMES_TO_DISPLAY = 4;

/** The page as it is now. It must be drawing. */
export async function capture(dom: Dom): Promise<NativeImage> {
  const { page, deadline } = dom;
  const { contents } = page;
  const { width, height } = await dom.inTop('viewport');
  if (width === 0 || height === 0 || (!ownerOf(contents) && !contents.isOffscreen())) throw notDrawn(page.id);

  await dom.inTop('frames', FRAMES_TO_DISPLAY);
  for (; !deadline.passed; await nextFrames(dom)) {
    page.requireOpen();
    // It fails for a moment while a surface is being replaced.
    const taking = contents.capturePage(undefined, { stayHidden: true }).catch(() => undefined);
    const image = await page.during(taking, deadline, () => notDrawn(page.id));
    if (image && !image.isEmpty()) return image;
  }
  throw notDrawn(page.id);
}

const notDrawn = (id: number): Failure =>
  conflict(
    'not-drawn',
    `Chromium draws no picture of page ${id}. It may have no size, or be in no window.`,
    advice`Choose another id from ${mention('GET /dev/windows')}, or read this one with ${mention('GET /ui/snapshot')}.`,
  );
