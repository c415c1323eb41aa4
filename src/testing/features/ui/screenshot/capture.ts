import type { NativeImage } from 'electron';
import { advice, mention } from '../../../../shared/advice.js';
import { now } from '../../../../shared/clock.js';
import type { Deadline } from '../../../../shared/deadline.js';
import { conflict, type Failure } from '../../../../shared/failure.js';
import type { Page } from '../../../core/pages/page.js';
import { isVisible, ownerOf } from '../../../core/pages/placement.js';
import type { Frame } from '../scene/frame.js';
import { nextFrames, wakefulnessOf } from '../wake.js';

/** By the fourth, what the page drew in the first has been handed to the display. */
const FRAMES_TO_DISPLAY = 4;
const FRAME_MS = 1000 / 60;

/** The page with all that had happened to it by `changedAt`. It must be drawing. */
export async function capture(top: Frame, changedAt = now()): Promise<NativeImage> {
  const { page } = top;
  const { deadline } = top.link;
  const { contents } = page;
  const { width, height } = await top.call('viewport');
  if (width === 0 || height === 0 || (!ownerOf(contents) && !contents.isOffscreen())) throw notDrawn(page.id);

  const isOnScreen = isVisible(contents) && !wakefulnessOf(page).isOffScreen;
  if (!isOnScreen || now() - changedAt < FRAMES_TO_DISPLAY * FRAME_MS) await top.call('frames', FRAMES_TO_DISPLAY);
  for (; !deadline.passed; await nextFrames(top)) {
    const image = await asOnScreen(page, deadline);
    if (image) return image;
  }
  throw notDrawn(page.id);
}

/** What it has drawn last. There is nothing for a moment while a surface is being replaced. */
export async function asOnScreen(page: Page, deadline: Deadline): Promise<NativeImage | undefined> {
  page.requireOpen();
  const taking = page.contents.capturePage(undefined, { stayHidden: true }).catch(() => undefined);
  const image = await page.during(taking, deadline, () => notDrawn(page.id));
  return image?.isEmpty() ? undefined : image;
}

export const notDrawn = (id: number): Failure =>
  conflict(
    'not-drawn',
    `Chromium draws no picture of page ${id}. It may have no size, be in no window, or hang.`,
    advice`Choose another id from ${mention('GET /dev/windows')}, or read this one with ${mention('GET /ui/snapshot')}.`,
  );
