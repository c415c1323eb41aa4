// A keyboard for one page. Its events are trusted, and the person's own are not touched.
import type { Input, WebContents } from 'electron';
import { appThrew } from '../appThrew.js';
import type { Frame } from '../scene/frame.js';
import { ignoresMenuShortcuts } from '../windowSettings.js';
import { editingCommand } from './editingCommands.js';
import { bitsOf, isModifier, keyNamed, type Chord } from './keys.js';
import { letGo } from './letGo.js';

/**
 * Tells whether the menu would get the key, if the page leaves it alone.
 *
 * The protocol's keys have no native code, so they go to the page alone, and Electron cannot run a menu item of its own
 * accord. With one, macOS would hand the key on to whichever window has the focus.
 */
export async function pressChord(top: Frame, chord: Chord): Promise<boolean> {
  const { page, link } = top;
  const { contents } = page;
  // No key has such a character, and a `keypress` would carry half of it. It comes as from an emoji picker.
  const { text = '' } = chord.key;
  if (text.length > 1 && chord.modifiers.length === 0) return insertText(top, text).then(() => false);
  const thrown: unknown[] = [];
  const dispatch = async (type: 'keyDown' | 'keyUp', sent: Chord): Promise<boolean> => {
    if (isPreventedInMain(contents, type, sent, thrown)) return false;
    const { key, modifiers } = sent;
    const text = type === 'keyDown' && modifiers.every((name) => name === 'Shift') ? key.text : undefined;
    const command = type === 'keyDown' && editingCommand(process.platform, sent);
    await link.send('Input.dispatchKeyEvent', {
      type: type === 'keyDown' && !text ? 'rawKeyDown' : type,
      key: key.key,
      code: key.code,
      windowsVirtualKeyCode: key.keyCode,
      modifiers: bitsOf(modifiers),
      text,
      commands: command ? [command] : undefined,
    });
    return true;
  };

  /** The releases that are owed, last first. */
  const down: Chord[] = [];
  let reachesMenu: boolean;
  try {
    for (const [index, name] of chord.modifiers.entries()) {
      const [key, before] = [keyNamed(name), chord.modifiers.slice(0, index)];
      down.push({ key, modifiers: before });
      await dispatch('keyDown', { key, modifiers: [...before, name] });
    }
    down.push(chord);
    const wentDown = await dispatch('keyDown', chord);
    // Apps change this in `before-input-event`, for each key.
    reachesMenu = wentDown && !contents.isDestroyed() && !ignoresMenuShortcuts(contents);
    // Chromium drops the release of a key whose press was prevented.
    if (!wentDown) down.pop();
    while (down.length > 0) await dispatch('keyUp', down.pop() as Chord);
  } catch (error) {
    if (page.status === 'busy')
      await letGo(page, () => Promise.all(down.reverse().map((key) => dispatch('keyUp', key))));
    throw error;
  }
  if (thrown.length > 0) throw appThrew('listener-threw', 'A before-input-event listener', thrown[0]);
  return reachesMenu;
}

/** The protocol gives text to the page that has the focus in the window, which may be the one around a webview. */
export async function insertText({ page: { contents }, link }: Frame, text: string): Promise<void> {
  await (contents.getType() === 'webview'
    ? link.awaited(contents.insertText(text))
    : link.send('Input.insertText', { text }));
}

/** Electron emits `before-input-event` only for a key with a native code. */
function isPreventedInMain(contents: WebContents, type: string, { key, modifiers }: Chord, thrown: unknown[]): boolean {
  if (contents.isDestroyed() || contents.listenerCount('before-input-event') === 0) return false;
  const event = { defaultPrevented: false, preventDefault: () => void (event.defaultPrevented = true) };
  const input: Input = {
    type,
    key: key.key,
    code: key.code,
    isAutoRepeat: false,
    isComposing: false,
    shift: modifiers.includes('Shift'),
    control: modifiers.includes('Control'),
    alt: modifiers.includes('Alt'),
    meta: modifiers.includes('Meta'),
    location: Number(isModifier(key.key)),
    modifiers: modifiers.map((name) => name.toLowerCase()).sort(),
  };
  try {
    contents.emit('before-input-event', event, input);
  } catch (error) {
    thrown.push(error);
  }
  return event.defaultPrevented;
}
