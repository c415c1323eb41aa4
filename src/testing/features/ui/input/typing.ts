// Fill and press.
import { advice, mention } from '../../../../shared/advice.js';
import { badOption, conflict, invalid } from '../../../../shared/failure.js';
import { MASK } from '../../../../shared/secrets/maskText.js';
import { clip } from '../../../../shared/values/json.js';
import { requireHooks } from '../../../core/degradation.js';
import type { Handle } from '../dom.js';
import { inWords } from '../locate.js';
import { clickMenuItem, menuBarOf } from '../menu/applicationMenu.js';
import { itemWithShortcut } from '../menu/shortcuts.js';
import { WINDOW_SETTINGS } from '../windowSettings.js';
import type { ActionAttempt } from './actionAttempt.js';
import { isForEditing } from './editingCommands.js';
import { pressChord } from './keyboard.js';
import { chordTyping, parseChord, type Chord } from './keys.js';
import { nowhereToType } from './reach.js';

const MAX_VALUE_SHOWN = 200;

export async function fieldOf(attempt: ActionAttempt, element: Handle): Promise<Handle> {
  return (await attempt.dom.find(element.frameId, 'editable', element))?.[0] ?? element;
}

export async function focus({ dom, locator = {} }: ActionAttempt, element: Handle): Promise<void> {
  if (await dom.on(element, 'takeFocus')) return;
  throw conflict(
    'no-focus',
    `The target ${inWords(locator)} does not take the keyboard focus, or the page moves it on at once.`,
    advice`Click it with ${mention('POST /ui/click')}, then use ${mention('POST /ui/press')} with no target, which goes to whatever has the focus.`,
  );
}

export async function fill(attempt: ActionAttempt, text: string): Promise<void> {
  const { dom, locator = {}, core } = attempt;
  const element = await attempt.find();
  const field = await fieldOf(attempt, element);
  const part = (await dom.on(element, 'isPartOfEditor')) ? element : undefined;
  const kind = await dom.on(field, 'kindOf');
  if (kind === 'select' || kind === 'other') {
    throw invalid(
      'wrong-action',
      `The target ${inWords(locator)} is not a text field or an editor.`,
      kind === 'select'
        ? advice`Use ${mention('POST /ui/select')}, with {"value":"…"}.`
        : advice`Name the field itself. A terminal, or an editor that draws its own text, takes {"text":"…"} from ${mention('POST /ui/press')}, after {"key":"Mod+A"} to replace all. A slider takes arrow keys.`,
    );
  }
  await attempt.reach(part ?? field);
  if (kind === 'readonly') throw attempt.notYet({ reason: 'not-editable', how: 'is read-only' });
  const objection = await dom.on(field, 'objectionTo', text);
  if (objection) throw badOption(`The field ${inWords(locator)} does not take that text.`, objection);

  await focus(attempt, field);
  if ((await dom.on(field, 'contentOf')).isDotted) core.redactor.notePassword(text);
  await attempt.perform(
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
  const isSecret = value && (isDotted || names.some((name) => core.redactor.hides(name, value)));
  attempt.report.value = isSecret ? MASK : clip(core.redactor.text(value), MAX_VALUE_SHOWN);
}

export async function type(attempt: ActionAttempt, text: string): Promise<void> {
  const { dom, scope } = attempt;
  const isForPage = (await focusTarget(attempt)) === 'page';
  if (!isForPage && /[^\r\n\t]/.test(text.charAt(0)) && !(await dom.inTop('takesText')))
    throw nowhereToType('Nothing that takes text has the keyboard focus.');
  await attempt.perform(
    async () => {
      for (const character of text.replaceAll('\r\n', '\n'))
        if (!scope.isDisowned) await pressChord(dom, chordTyping(character));
    },
    isForPage ? undefined : { input: 'keys', isText: true },
  );
}

/** A key that the page leaves alone goes on to the menu. */
export async function press(attempt: ActionAttempt, chord: Chord): Promise<void> {
  const { dom, core, scope } = attempt;
  const isForPage = (await focusTarget(attempt)) === 'page';
  await attempt.perform(
    async () => {
      const menu = menuBarOf(dom.page);
      const shortcut = menu && itemWithShortcut(menu, chord);
      if (!(await pressChord(dom, chord)) || !shortcut) return;
      const frames = [...(await dom.frames()).parents.keys()];
      const key = (await Promise.all(frames.map((id) => dom.call(id, 'gesture')))).find((seen) => seen.key)?.key;
      if (!key || key.wasTaken || (key.wasInField && isForEditing(process.platform, chord))) return;
      requireHooks(WINDOW_SETTINGS);
      attempt.report.menu = shortcut.path;
      clickMenuItem(core, scope, shortcut, dom.page, true);
    },
    isForPage ? undefined : { input: 'keys' },
  );
}

async function focusTarget(attempt: ActionAttempt): Promise<'page' | 'element'> {
  if (!attempt.locator) return 'element';
  const element = await fieldOf(attempt, await attempt.find());
  await attempt.reach(element);
  if (/^(?:html|body)$/.test(await attempt.dom.on(element, 'selectorOf'))) return 'page';
  await focus(attempt, element);
  return 'element';
}
