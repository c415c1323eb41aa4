import type { NativeImage } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { Failure } from '../../failure.js';
import { ownerOf } from '../../pages/placement.js';
import type { Dom } from '../dom.js';
import { showUnseen } from './showUnseen.js';

/** By the fourth, what the page drew in the first has been handed to the display. */
const FRAMES_TO_DISPLAY = 4;
const DRAW_PATIENCE_MS = 400;
const RETRY_MS = 10;

/** The page as it is now. It must be awake. */
export async function capture(dom: Dom): Promise<NativeImage> {
  const { page, deadline } = dom;
  const owner = ownerOf(page.contents);
  const { width, height } = await dom.inTop('viewport');
  if (width === 0 || height === 0 || (!owner && !page.contents.isOffscreen())) throw notDrawn(page.id);

  let putBack: (() => Promise<void>) | undefined;
  const grab = async (): Promise<NativeImage | undefined> => {
    const image = page.contents.capturePage(undefined, { stayHidden: true }).then(
      (taken) => (taken.isEmpty() ? undefined : taken),
      () => undefined,
    );
    return page.during(image, deadline, () => notDrawn(page.id));
  };
  // A hidden window's display takes in no new surface, and a page gets one by loading, resizing or lying idle.
  const timer = setTimeout(() => (putBack = owner && showUnseen(owner)), DRAW_PATIENCE_MS);
  try {
    let isCurrent = false;
    const drawn = dom.inTop('frames', FRAMES_TO_DISPLAY).finally(() => (isCurrent = true));
    drawn.catch(() => {});
    // The early pictures are of no use, but a window that is not shown draws only for a picture.
    for (;;) {
      const wasCurrent = isCurrent;
      const image = await grab();
      if (wasCurrent) await drawn;
      if (wasCurrent && image) return image;
      if (deadline.passed) throw notDrawn(page.id);
      if (!image) await delay(RETRY_MS);
    }
  } finally {
    clearTimeout(timer);
    await putBack?.();
  }
}

const notDrawn = (id: number): Failure =>
  new Failure({
    code: 'CONFLICT',
    reason: 'not-drawn',
    detail: `Chromium draws no picture of page ${id}. It may have no size, or be in no window.`,
    recovery: 'Choose another id from GET /dev/windows, or read this one with GET /ui/snapshot.',
  });
