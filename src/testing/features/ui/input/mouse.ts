// A mouse for one page. Its events are trusted, and the person's own are not touched.
import type { Point } from '../inspector/aim.page.js';
import type { Frame } from '../scene/frame.js';
import { bitsOf, type Modifier } from './keys.js';
import { letGo } from './letGo.js';

export const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export interface Click {
  button: keyof typeof BUTTON_BITS;
  count: number;
  modifiers: Modifier[];
}

/** Chromium holds a move back for the next frame, except while the DevTools' overlay is on. That draws nothing here. */
export async function moveMouse({ top, link }: Frame, point: Point): Promise<void> {
  // To turn it off would also clear what the person has set in their own DevTools, which have it on anyway.
  const isOwn = !link.page.contents.isDevToolsOpened();
  if (isOwn) link.post('DOM.enable');
  try {
    if (isOwn) await link.send('Overlay.enable').catch(() => {});
    await top.link.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });
  } finally {
    if (isOwn) for (const command of ['Overlay.disable', 'DOM.disable'] as const) link.post(command);
  }
}

export async function clickMouse(
  { link, page }: Frame,
  point: Point,
  { button, count, modifiers }: Click,
): Promise<void> {
  const shared = { ...point, button, modifiers: bitsOf(modifiers) };
  const press = (clickCount: number): Promise<unknown> =>
    link.send('Input.dispatchMouseEvent', {
      type: 'mousePressed',
      ...shared,
      clickCount,
      buttons: BUTTON_BITS[button],
    });
  const release = (clickCount: number): Promise<unknown> =>
    link.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...shared, clickCount, buttons: 0 });
  try {
    // All at once, so that nothing in the page changes in between.
    await Promise.all([
      link.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point }),
      ...Array.from({ length: count }, (_, index) => [press(index + 1), release(index + 1)]).flat(),
    ]);
  } catch (error) {
    if (page.status === 'busy')
      await letGo(page, async () => (await page.run('document.querySelector(":active") !== null')) && release(1));
    throw error;
  }
}

/** One step of a drag with the left button. */
export async function dragMouse(
  { link }: Frame,
  type: 'mousePressed' | 'mouseMoved' | 'mouseReleased',
  point: Point,
  modifiers: Modifier[],
): Promise<void> {
  await link.send('Input.dispatchMouseEvent', {
    type,
    ...point,
    button: 'left',
    buttons: type === 'mouseReleased' ? 0 : BUTTON_BITS.left,
    clickCount: type === 'mouseMoved' ? 0 : 1,
    // Without it, a pointer event says that no button presses.
    force: type === 'mouseReleased' ? 0 : 0.5,
    modifiers: bitsOf(modifiers),
  });
}

export async function turnWheel({ link }: Frame, point: Point, deltaX: number, deltaY: number): Promise<void> {
  await link.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...point, deltaX, deltaY });
}
