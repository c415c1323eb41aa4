// Fill and press.
import { advice, mention } from '../../../../shared/advice.js';
import { badOption, conflict, invalid } from '../../../../shared/failure.js';
import { MASK } from '../../../../shared/secrets/maskText.js';
import { clip } from '../../../../shared/values/json.js';
import { requireHooks } from '../../../core/degradation.js';
import { clickMenuItem, menuBarOf } from '../menu/applicationMenu.js';
import { itemWithShortcut } from '../menu/shortcuts.js';
import type { Handle } from '../scene/frame.js';
import { inWords } from '../targets/locator.js';
import { WINDOW_SETTINGS } from '../windowSettings.js';
import type { ActionAttempt } from './actionAttempt.js';
import { isForEditing } from './editingCommands.js';
import { insertText, pressChord } from './keyboard.js';
import { chordTyping, parseChord, type Chord } from './keys.js';
import { blocked, nowhereToType } from './reach.js';

const MAX_VALUE_SHOWN = 200;

export async function focus({ locator = {} }: ActionAttempt, element: Handle): Promise<void> {
  if (await element.call('takeFocus')) return;
  throw conflict(
    'no-focus',
    `The target ${inWords(locator)} does not take the keyboard focus, or the page moves it on at once.`,
    advice`Click it with ${mention('POST /ui/click')}, then use ${mention('POST /ui/press')} with no target, which goes to whatever has the focus.`,
  );
}

export async function fill(attempt: ActionAttempt, text: string): Promise<void> {
  const { element, locator } = await attempt.find();
  const { top, core } = attempt;
  const field = await element.call('editable');
  const part = (await element.call('isPartOfEditor')) ? element : undefined;
  const kind = await field.call('kindOf');
  if (kind === 'select' || kind === 'other') {
    throw invalid(
      'wrong-action',
      `The target ${inWords(locator)} is not a text field or an editor.`,
      kind === 'select'
        ? advice`Use ${mention('POST /ui/select')}, with {"value":"…"}.`
        : advice`Name the field itself. Anything else may take {"text":"…"} from ${mention('POST /ui/press')}, and a slider takes arrow keys.`,
    );
  }
  await attempt.reach({ element: part ?? field });
  if (kind === 'readonly') throw attempt.notYet({ reason: 'not-editable', how: 'is read-only' });
  const objection = await field.call('objectionTo', text);
  if (objection) throw badOption(`The field ${inWords(locator)} does not take that text.`, objection);

  await focus(attempt, field);
  const before = await field.call('contentOf');
  if (before.isDotted) core.redactor.notePassword(text);
  const gestures = await attempt.perform(
    async () => {
      if (kind === 'picked') return field.call('setValue', text);
      if (kind === 'terminal') return field.call('paste', text);
      // An editor draws only a part of its text, so only it can select all.
      await (kind === 'typed' || part ? (part ?? field).call('selectText') : pressChord(top, parseChord('Mod+A')));
      if (!text) await pressChord(top, parseChord('Delete'));
      else await (kind === 'editor' ? field.call('paste', text) : insertText(top, text));
    },
    { guard: { input: 'keys' } },
  );
  const [{ value, isDotted }, names] = await Promise.all([field.call('contentOf'), field.call('namesOf')]);
  if (kind === 'editor' && value === before.value && !showsEndOf(value, text))
    throw blocked(locator, { reason: 'not-editable', how: 'has not taken the text. It may be read-only' });
  const isLost = (kind === 'typed' || kind === 'rich') && !gestures.some(({ hadInput }) => hadInput);
  if (isLost && value === before.value && value !== text) throw nowhereToType('The text has not come to the field.');
  const isSecret = value && (isDotted || names.some((name) => core.redactor.hides(name, value)));
  attempt.report.value = isSecret ? MASK : clip(core.redactor.text(value), MAX_VALUE_SHOWN);
}

/** After a paste, an editor shows the end of the text, with as many lines before it as it has room for. */
function showsEndOf(lines: string, text: string): boolean {
  const [shown, pasted] = [lines, text].map((each) => each.replace(/\s/g, '')) as [string, string];
  return lines.includes('\n') ? pasted.endsWith(shown) : pasted === shown;
}

export async function type(attempt: ActionAttempt, text: string): Promise<void> {
  const isForPage = (await focusTarget(attempt)) === 'page';
  const { top, scope } = attempt;
  if (!isForPage && /[^\r\n\t]/.test(text.charAt(0)) && !(await top.call('takesText')))
    throw nowhereToType('Nothing that takes text has the keyboard focus.');
  await attempt.perform(
    async () => {
      for (const character of text.replaceAll('\r\n', '\n'))
        if (!scope.isDisowned) await pressChord(top, chordTyping(character));
    },
    isForPage ? undefined : { guard: { input: 'keys', isText: true } },
  );
}

/** A key that the page leaves alone goes on to the menu. */
export async function press(attempt: ActionAttempt, chord: Chord): Promise<void> {
  const isForPage = (await focusTarget(attempt)) === 'page';
  const { top, core, scope } = attempt;
  await attempt.perform(
    async () => {
      const menu = menuBarOf(top.page);
      const shortcut = menu && itemWithShortcut(menu, chord);
      if (!(await pressChord(top, chord)) || !shortcut) return;
      const gestures = await Promise.all(attempt.framesOf(top).map((frame) => frame.call('gesture')));
      const key = gestures.find((seen) => seen.key)?.key;
      if (!key || key.wasTaken || (key.wasInField && isForEditing(process.platform, chord))) return;
      requireHooks(WINDOW_SETTINGS);
      attempt.report.menu = shortcut.path;
      clickMenuItem(core, scope, shortcut, top.page, true);
    },
    isForPage ? undefined : { guard: { input: 'keys' } },
  );
}

async function focusTarget(attempt: ActionAttempt): Promise<'page' | 'element'> {
  if (!attempt.locator) return attempt.enter(attempt.top).then(() => 'element');
  const element = await (await attempt.find()).element.call('editable');
  await attempt.reach({ element });
  if (/^(?:html|body)$/.test(await element.call('selectorOf'))) return 'page';
  await focus(attempt, element);
  return 'element';
}
