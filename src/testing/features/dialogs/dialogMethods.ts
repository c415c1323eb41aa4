// Each kind of dialog: what it is given, and what it returns.
import { BaseWindow, type MessageBoxOptions } from 'electron';
import { advice, mention } from '../../../shared/advice.js';
import type { Json } from '../../../shared/values/json.js';
import { defineHook } from '../../core/degradation.js';

export const NATIVE_DIALOGS = defineHook('dialogs', 'Native dialogs cannot be answered.', 'Have a person answer them.');
export const PAGE_DIALOGS = defineHook(
  'page-dialogs',
  'alert() and confirm() cannot be answered.',
  advice`Replace window.confirm with ${mention('POST /test/execute')}.`,
);
export const POPUPS = defineHook(
  'popups',
  'An action cannot answer a pop-up menu, or stand in for the focus.',
  advice`Give the window the focus with ${mention('POST /control/focus')}.`,
);

/** A dialog that the harness answered, with what it would have shown. */
export type DialogNote = Record<string, unknown>;

export const NATIVE_METHODS = [
  'showOpenDialog',
  'showOpenDialogSync',
  'showSaveDialog',
  'showSaveDialogSync',
  'showMessageBox',
  'showMessageBoxSync',
  'showErrorBox',
] as const;

export const DIALOG_METHODS = [...NATIVE_METHODS, 'alert', 'confirm', 'popup'] as const;

export type DialogMethod = (typeof DIALOG_METHODS)[number];

export type Options = Partial<
  Pick<MessageBoxOptions, 'title' | 'message' | 'detail' | 'buttons' | 'cancelId' | 'checkboxChecked'>
> & {
  defaultPath?: string;
};

/** An answer for each method that has a choice, for the hints. */
export const EXAMPLE_ANSWERS: Partial<Record<DialogMethod, Json>> = {
  showOpenDialog: { canceled: false, filePaths: ['/path/to/file'] },
  showOpenDialogSync: ['/path/to/file'],
  showSaveDialog: { canceled: false, filePath: '/path/to/file' },
  showSaveDialogSync: '/path/to/file',
  showMessageBox: { response: 0 },
  showMessageBoxSync: 0,
  confirm: true,
  popup: ['Rename'],
};

export function optionsOf(method: DialogMethod, [first, second]: unknown[]): Options {
  if (method === 'showErrorBox') return { title: first as string, message: second as string };
  return Object(!first || first instanceof BaseWindow ? second : first) as Options;
}

export function cancelled(method: DialogMethod, options: Options): unknown {
  switch (method) {
    case 'showOpenDialog':
      return { canceled: true, filePaths: [] };
    case 'showSaveDialog':
      return { canceled: true, filePath: '' };
    case 'showSaveDialogSync':
      return '';
    case 'showMessageBox':
      return { response: cancelButton(options), checkboxChecked: Boolean(options.checkboxChecked) };
    case 'showMessageBoxSync':
      return cancelButton(options);
    default:
      return undefined;
  }
}

/** A box with one button only informs, unless that button does something. */
const DESTRUCTIVE = /delete|remove|discard|erase|overwrite|replace|reset|don.?t save/i;

/** Electron would also take "No", or the first button, either of which may throw work away. */
function cancelButton({ buttons = [], cancelId }: Options): number {
  if (cancelId !== undefined && cancelId !== null) return cancelId;
  const index =
    buttons.length <= 1 && !DESTRUCTIVE.test(buttons.join().replaceAll('&', ''))
      ? 0
      : buttons.findIndex((label) => /^cancel$/i.test(label.replaceAll('&', '').trim()));
  if (index >= 0) return index;
  throw new Error(
    `The harness will not guess among the buttons ${JSON.stringify(buttons)}: none is Cancel, and there is no cancelId. Queue an answer with POST /dev/dialogs.`,
  );
}

/** A queued answer, unless it names a button that is not there. */
export function fitting(method: DialogMethod, answer: unknown, { buttons = [] }: Options): unknown {
  if (!method.startsWith('showMessageBox')) return answer;
  const response = typeof answer === 'number' ? answer : (answer as { response: number }).response;
  if (response < Math.max(buttons.length, 1)) return answer;
  throw new RangeError(`The answer is button ${response}, but the buttons are ${JSON.stringify(buttons)}, from 0.`);
}
