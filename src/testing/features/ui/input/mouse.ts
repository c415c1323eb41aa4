// A mouse for one page. Its events are trusted, and the person's own are not touched.
import type { Dom } from '../dom.js';
import type { Point } from '../inspector/aim.page.js';
import { bitsOf, type Modifier } from './keys.js';

export const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export interface Click {
  button: keyof typeof BUTTON_BITS;
  count: number;
  modifiers: Modifier[];
}

export async function moveMouse({ send }: Dom, point: Point): Promise<void> {
  await send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });
}

export async function clickMouse(dom: Dom, point: Point, { button, count, modifiers }: Click): Promise<void> {
  const shared = { ...point, button, modifiers: bitsOf(modifiers) };
  const clicks = Array.from({ length: count }, (_, index) => ({ ...shared, clickCount: index + 1 }));
  // All at once. A move by itself waits for the next frame, which a hidden window is slow to draw.
  await Promise.all([
    moveMouse(dom, point),
    ...clicks.flatMap((click) => [
      dom.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...click, buttons: BUTTON_BITS[button] }),
      dom.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...click, buttons: 0 }),
    ]),
  ]);
}

export async function turnWheel({ send }: Dom, point: Point, deltaX: number, deltaY: number): Promise<void> {
  await send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...point, deltaX, deltaY });
}
