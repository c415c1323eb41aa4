// A page has one pointer. The person's mouse takes it by crossing the window, or when a window above it comes or goes.
import type { Page } from '../../../core/pages/page.js';
import type { Dom } from '../dom.js';
import type { Point } from '../inspector/aim.page.js';
import { nextFrames } from '../retryOnPage.js';
import { moveMouse } from './mouse.js';

const lastHovers = new WeakMap<Page, { point: Point | undefined; document: number }>();

/** `point` is undefined after any action but a hover. */
export function noteHover(page: Page, point: Point | undefined, document: number): void {
  lastHovers.set(page, { point, document });
}

/** Brings back what the last action showed, if that was a hover and the pointer has since been taken. */
export async function restoreHover(dom: Dom): Promise<void> {
  const { point, document } = lastHovers.get(dom.page) ?? {};
  if (!point || document !== dom.page.document || (await dom.inTop('isHoveredAt', point))) return;
  await Promise.race([moveMouse(dom, point), nextFrames(dom)]);
}
