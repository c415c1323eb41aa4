// Fill and press.
import { requireFeatures } from '../../degradation.js';
import { Failure, invalid } from '../../failure.js';
import { MASK } from '../../secrets/maskText.js';
import { clip } from '../../values/json.js';
import type { Handle } from '../dom.js';
import { inWords } from '../locate.js';
import { clickMenuItem, menuBarOf } from '../menu/applicationMenu.js';
import { itemWithShortcut } from '../menu/shortcuts.js';
import { isForEditing } from './editingCommands.js';
import type { Hands } from './hands.js';
import { pressChord } from './keyboard.js';
import { chordTyping, parseChord, type Chord } from './keys.js';
import { nowhereToType } from './reach.js';

const MAX_VALUE_SHOWN = 200;

export async function fieldOf(hands: Hands, element: Handle): Promise<Handle> {
  return (await hands.dom.find(element.frameId, 'editable', element))?.[0] ?? element;
}

export async function focus({ dom, locator = {} }: Hands, element: Handle): Promise<void> {
  if (await dom.on(element, 'takeFocus')) return;
  throw new Failure({
    code: 'CONFLICT',
    reason: 'no-focus',
    detail: `The target ${inWords(locator)} does not take the keyboard focus, or the page moves it on at once.`,
    recovery:
      'Click it with POST /ui/click, then use POST /ui/press with no target, which goes to whatever has the focus.',
  });
}

export async function fill(hands: Hands, text: string): Promise<void> {
  const { dom, locator = {}, harness } = hands;
  const element = await hands.find();
  const field = await fieldOf(hands, element);
  const part = (await dom.on(element, 'isPartOfEditor')) ? element : undefined;
  const kind = await dom.on(field, 'kindOf');
  if (kind === 'select' || kind === 'other') {
    throw invalid(
      'wrong-action',
      `The target ${inWords(locator)} is not a text field or an editor.`,
      kind === 'select'
        ? 'Use POST /ui/select, with {"value":"…"}.'
        : 'Name the field itself. A terminal, or an editor that draws its own text, takes {"text":"…"} from POST /ui/press, after {"key":"Mod+A"} to replace all. A slider takes arrow keys.',
    );
  }
  await hands.reach(part ?? field);
  if (kind === 'readonly') throw hands.notYet({ reason: 'not-editable', how: 'is read-only' });
  const objection = await dom.on(field, 'objectionTo', text);
  if (objection) throw invalid('bad-option', `The field ${inWords(locator)} does not take that text.`, objection);

  await focus(hands, field);
  if ((await dom.on(field, 'contentOf')).isDotted) harness.redactor.notePassword(text);
  await hands.perform(
    async () => {
      if (kind === 'picked') return dom.on(field, 'setValue', text);
      // An editor draws only a part of its text, so only it can select all.
      await (kind === 'rich' && !part ? pressChord(dom, parseChord('Mod+A')) : dom.on(part ?? field, 'selectText'));
      if (text) await dom.send('Input.insertText', { text });
      else await pressChord(dom, parseChord('Delete'));
    },
    { input: 'keys' },
  );
  const { value, names, isDotted } = await dom.on(field, 'contentOf');
  const isSecret = value && (isDotted || names.some((name) => harness.redactor.hides(name, value)));
  hands.report.value = isSecret ? MASK : clip(harness.redactor.text(value), MAX_VALUE_SHOWN);
}

export async function type(hands: Hands, text: string): Promise<void> {
  const { dom, cause } = hands;
  const isForPage = (await focusTarget(hands)) === 'page';
  if (!isForPage && /[^\r\n\t]/.test(text.charAt(0)) && !(await dom.inTop('takesText')))
    throw nowhereToType('Nothing that takes text has the keyboard focus.');
  await hands.perform(
    async () => {
      for (const character of text.replaceAll('\r\n', '\n'))
        if (!cause.isDisowned) await pressChord(dom, chordTyping(character));
    },
    isForPage ? undefined : { input: 'keys', isText: true },
  );
}

/** A key that the page leaves alone goes on to the menu. */
export async function press(hands: Hands, chord: Chord): Promise<void> {
  const { dom, harness, cause } = hands;
  const isForPage = (await focusTarget(hands)) === 'page';
  await hands.perform(
    async () => {
      const menu = menuBarOf(dom.page);
      const shortcut = menu && itemWithShortcut(menu, chord);
      if (!(await pressChord(dom, chord)) || !shortcut) return;
      const frames = [...(await dom.frames()).parents.keys()];
      const key = (await Promise.all(frames.map((id) => dom.call(id, 'gesture')))).find((seen) => seen.key)?.key;
      if (!key || key.wasTaken || (key.wasInField && isForEditing(process.platform, chord))) return;
      requireFeatures('window-settings');
      hands.report.menu = shortcut.path;
      clickMenuItem(harness, cause, shortcut, dom.page, true);
    },
    isForPage ? undefined : { input: 'keys' },
  );
}

async function focusTarget(hands: Hands): Promise<'page' | 'element'> {
  if (!hands.locator) return 'element';
  const element = await fieldOf(hands, await hands.find());
  await hands.reach(element);
  if (/^(?:html|body)$/.test(await hands.dom.on(element, 'selectorOf'))) return 'page';
  await focus(hands, element);
  return 'element';
}
