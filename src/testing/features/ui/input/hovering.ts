// A page has one pointer. The person's mouse takes it by crossing the window, or when a window above it comes or goes.
import type { Page } from '../../../core/pages/page.js';
import type { Point } from '../inspector/aim.page.js';
import type { Frame } from '../scene/frame.js';
import { whileDrawing } from '../wake.js';
import { moveMouse } from './mouse.js';

const lastHovers = new WeakMap<Page, { point: Point | undefined; document: number }>();

/** `point` is undefined after any action but a hover. */
export function noteHover(page: Page, point: Point | undefined, document: number): void {
  lastHovers.set(page, { point, document });
}

/** Brings back what the last action showed, if that was a hover and the pointer has since been taken. */
export async function restoreHover(top: Frame): Promise<void> {
  const { point, document } = lastHovers.get(top.page) ?? {};
  if (!point || document !== top.page.document || (await top.call('isHoveredAt', point))) return;
  await whileDrawing(moveMouse(top, point));
}
