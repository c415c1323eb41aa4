// A mouse and a keyboard for one page. Their events are trusted, and the person's own are not touched.
import type { Dom } from '../dom.js';
import type { Point } from '../inspector/aim.page.js';
import { keyNamed, MODIFIER_BITS, type Chord, type Key, type Modifier } from './keys.js';

export const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export interface Click {
  button: keyof typeof BUTTON_BITS;
  count: number;
  modifiers: Modifier[];
}

/** On macOS the system turns these keys into commands, and the protocol goes around the system. */
const MAC_COMMANDS: Record<string, string> = { a: 'selectAll', c: 'copy', x: 'cut', v: 'paste', z: 'undo', Z: 'redo' };

const bitsOf = (modifiers: Modifier[]): number => modifiers.reduce((bits, name) => bits | MODIFIER_BITS[name], 0);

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

export async function pressChord(dom: Dom, { modifiers, key }: Chord): Promise<void> {
  // Only a key with a native code is shown to `before-input-event`. On macOS that code would have to be the true one.
  const isNative = process.platform !== 'darwin' && dom.page.contents.listenerCount('before-input-event') > 0;
  const dispatch = async (isDown: boolean, sent: Key, held: Modifier[]): Promise<void> => {
    const text = isDown && held.every((name) => name === 'Shift') ? sent.text : undefined;
    const command = isDown && process.platform === 'darwin' && held.includes('Meta') && MAC_COMMANDS[sent.key];
    await dom.send('Input.dispatchKeyEvent', {
      type: isDown ? (text ? 'keyDown' : 'rawKeyDown') : 'keyUp',
      key: sent.key,
      code: sent.code,
      windowsVirtualKeyCode: sent.keyCode,
      nativeVirtualKeyCode: isNative ? sent.keyCode : undefined,
      modifiers: bitsOf(held),
      text,
      commands: command ? [command] : undefined,
    });
  };
  const steps = modifiers.map((name, index) => ({ modifier: keyNamed(name), before: modifiers.slice(0, index), name }));
  for (const { modifier, before, name } of steps) await dispatch(true, modifier, [...before, name]);
  await dispatch(true, key, modifiers);
  await dispatch(false, key, modifiers);
  for (const { modifier, before } of steps.reverse()) await dispatch(false, modifier, before);
}
