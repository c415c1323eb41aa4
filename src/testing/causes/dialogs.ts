import { BaseWindow, dialog, type MessageBoxOptions } from 'electron';
import { now } from '../clock.js';
import { takePageDialogs } from '../electronInternals.js';
import type { LogBuffer } from '../logs/logBuffer.js';
import type { Page } from '../pages/page.js';
import type { Redactor } from '../secrets/redactor.js';
import type { Json, JsonObject } from '../values/json.js';
import { snapshot } from '../values/snapshot.js';
import type { Cause } from './cause.js';
import type { Causes } from './causes.js';

const NATIVE_METHODS = [
  'showOpenDialog',
  'showOpenDialogSync',
  'showSaveDialog',
  'showSaveDialogSync',
  'showMessageBox',
  'showMessageBoxSync',
  'showErrorBox',
] as const;

export const DIALOG_METHODS = [...NATIVE_METHODS, 'alert', 'confirm'] as const;

export type DialogMethod = (typeof DIALOG_METHODS)[number];

/** A dialog that the harness answered, with what it would have shown. */
export type DialogNote = JsonObject;

type Options = Partial<
  Pick<MessageBoxOptions, 'title' | 'message' | 'detail' | 'buttons' | 'cancelId' | 'checkboxChecked'>
> & {
  defaultPath?: string;
};

export const QUEUE_MS = 60_000;
const MAX_RECENT = 20;
const NOTE_BUDGET = 2000;

/** An answer for each method that has a choice, for the hints. */
export const EXAMPLE_ANSWERS: Partial<Record<DialogMethod, Json>> = {
  showOpenDialog: { canceled: false, filePaths: ['/path/to/file'] },
  showOpenDialogSync: ['/path/to/file'],
  showSaveDialog: { canceled: false, filePath: '/path/to/file' },
  showSaveDialogSync: '/path/to/file',
  showMessageBox: { response: 0 },
  showMessageBoxSync: 0,
  confirm: true,
};

/** Answers the dialogs that a request has caused, in the place of a person who is not there. */
export class Dialogs {
  private queued: { method: DialogMethod; answer: unknown; expiresAt: number }[] = [];
  recent: DialogNote[] = [];

  constructor(
    private readonly causes: Causes,
    private readonly logs: LogBuffer,
    private readonly redactor: Redactor,
  ) {}

  start(): void {
    for (const method of NATIVE_METHODS) {
      const show = dialog[method] as (...args: unknown[]) => unknown;
      const answerOrShow = (...args: unknown[]): unknown => {
        const cause = this.causes.current('likely');
        if (!cause) return show.apply(dialog, args);
        const answer = (): unknown => this.answer(cause, method, optionsOf(method, args));
        return method.endsWith('Sync') || method === 'showErrorBox'
          ? answer()
          : new Promise((resolve) => resolve(answer()));
      };
      Object.assign(dialog, { [method]: answerOrShow });
    }
  }

  watch(page: Page): void {
    takePageDialogs(page.contents, (method, message) => {
      const cause = this.causes.markedIn(page.id) ?? this.causes.suspectedIn(page.id);
      if (cause) return this.answer(cause, method, { message }) === true;
      page.noteDialog();
      return undefined;
    });
  }

  waiting(): { method: DialogMethod; answer: unknown; expiresInMs: number }[] {
    this.queued = this.queued.filter(({ expiresAt }) => expiresAt > now());
    return this.queued.map(({ method, answer, expiresAt }) => ({
      method,
      answer,
      expiresInMs: Math.round(expiresAt - now()),
    }));
  }

  queue(method: DialogMethod, answer: unknown): void {
    this.queued.push({ method, answer, expiresAt: now() + QUEUE_MS });
  }

  clear(): void {
    this.queued = [];
    this.recent = [];
  }

  private answer(cause: Cause, method: DialogMethod, options: Options): unknown {
    const index = this.waiting().findIndex((queued) => queued.method === method);
    const [queued] = index < 0 ? [] : this.queued.splice(index, 1);
    const example = EXAMPLE_ANSWERS[method];
    const hint =
      example === undefined
        ? undefined
        : `To answer it, first POST /dev/dialogs with ${JSON.stringify({ method, answer: example })}.`;
    const note = (outcome: string, fields: object): void => this.note(cause, method, options, { outcome, ...fields });
    try {
      const answer = queued ? fitting(method, queued.answer, options) : cancelled(method, options);
      note(queued ? 'answered' : 'cancelled', queued ? { answer } : { hint });
      return answer;
    } catch (error) {
      note('threw', { hint });
      throw error;
    }
  }

  private note(cause: Cause, method: DialogMethod, options: Options, outcome: object): void {
    const { title, message, detail, buttons, defaultPath } = options;
    const fields = Object.entries({ method, title, message, detail, buttons, defaultPath, ...outcome });
    const note = this.redactor.json(
      Object.fromEntries(
        fields.flatMap(([key, value]) => (value === undefined ? [] : [[key, snapshot(value, NOTE_BUDGET)]])),
      ),
    ) as DialogNote;
    cause.keep(cause.dialogs, note);
    this.recent = [...this.recent, note].slice(-MAX_RECENT);
    if (cause.answeredAt === undefined) return;
    this.logs.add({
      level: 'warn',
      source: 'main',
      msg: `A ${method} came after its call's reply.`,
      fields: { kind: 'dialog', ...note },
    });
  }
}

function optionsOf(method: DialogMethod, [first, second]: unknown[]): Options {
  if (method === 'showErrorBox') return { title: first as string, message: second as string };
  return Object(!first || first instanceof BaseWindow ? second : first) as Options;
}

function cancelled(method: DialogMethod, options: Options): unknown {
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

/** Electron would also take "No", or the first button, either of which may throw work away. */
function cancelButton({ buttons = [], cancelId }: Options): number {
  if (cancelId !== undefined && cancelId !== null) return cancelId;
  const index =
    buttons.length <= 1 ? 0 : buttons.findIndex((label) => /^cancel$/i.test(label.replaceAll('&', '').trim()));
  if (index >= 0) return index;
  throw new Error(
    `The harness will not guess among the buttons ${JSON.stringify(buttons)}: none is Cancel, and there is no cancelId. Queue an answer with POST /dev/dialogs.`,
  );
}

function fitting(method: DialogMethod, answer: unknown, { buttons = [] }: Options): unknown {
  if (!method.startsWith('showMessageBox')) return answer;
  const response = typeof answer === 'number' ? answer : (answer as { response: number }).response;
  if (response < Math.max(buttons.length, 1)) return answer;
  throw new RangeError(
    `The queued answer is button ${response}, but the buttons are ${JSON.stringify(buttons)}, from 0.`,
  );
}
