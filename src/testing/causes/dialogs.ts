import { dialog, type WebContents } from 'electron';
import { now } from '../clock.js';
import { takePageDialogs } from '../electronInternals.js';
import type { Failure } from '../failure.js';
import type { LogBuffer } from '../logs/logBuffer.js';
import type { Page } from '../pages/page.js';
import type { Redactor } from '../secrets/redactor.js';
import type { JsonObject } from '../values/json.js';
import { snapshot } from '../values/snapshot.js';
import type { Cause } from './cause.js';
import type { Causes } from './causes.js';
import {
  cancelled,
  EXAMPLE_ANSWERS,
  fitting,
  NATIVE_METHODS,
  optionsOf,
  type DialogMethod,
  type Options,
} from './dialogMethods.js';
import { followDownloads } from './downloads.js';
import { LifecycleEvents } from './lifecycleEvents.js';
import { OpenDialogs, showClosable, type OpenDialog } from './openDialogs.js';

/** A dialog that the harness answered, with what it would have shown. */
export type DialogNote = JsonObject;

export const QUEUE_MS = 60_000;
const MAX_RECENT = 20;
const NOTE_BUDGET = 2000;

/** Answers the dialogs that it can trace to a request, in the place of a person who is not there. Any other opens. */
export class Dialogs {
  private queued: { method: DialogMethod; answer: unknown; expiresAt: number }[] = [];
  recent: DialogNote[] = [];
  readonly open = new OpenDialogs();
  private readonly events: LifecycleEvents;
  private readonly followDownloads: (contents: WebContents) => void;
  /** Electron is showing a page's own dialog, which it does with a message box. */
  private fromPage?: { method: DialogMethod; cause: Cause | undefined };

  constructor(
    private readonly causes: Causes,
    private readonly logs: LogBuffer,
    private readonly redactor: Redactor,
  ) {
    this.events = new LifecycleEvents(causes);
    this.followDownloads = followDownloads(causes, this);
  }

  start(): void {
    this.events.start();
    for (const method of NATIVE_METHODS) {
      const show = dialog[method] as (...args: unknown[]) => unknown;
      const answerOrShow = (...args: unknown[]): unknown => {
        const cause = this.causes.current('traced');
        if (!cause) return this.showToPerson(method, args, (given) => show.apply(dialog, given));
        const answer = (): unknown => this.answer(cause, method, optionsOf(method, args));
        return method.endsWith('Sync') || method === 'showErrorBox'
          ? answer()
          : new Promise((resolve) => resolve(answer()));
      };
      Object.assign(dialog, { [method]: answerOrShow });
    }
  }

  watch(page: Page): void {
    this.events.follow(page.contents);
    this.followDownloads(page.contents);
    takePageDialogs(page.contents, (method, message, show) => {
      const cause = this.causes.markedIn(page.id);
      if (cause) return this.answer(cause, method, { message }) === true;
      page.noteDialog();
      this.fromPage = { method, cause: this.causes.suspectedIn(page.id) };
      try {
        return void show();
      } finally {
        this.fromPage = undefined;
      }
    });
  }

  get expectsFromPage(): boolean {
    return this.queued.some(({ method }) => method === 'confirm' || method === 'alert');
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

  answer(cause: Cause, method: DialogMethod, options: Options): unknown {
    const queued = this.take(method);
    const hint = this.hintFor(method);
    const note = (outcome: string, fields: object): void => this.note(cause, method, options, { outcome, ...fields });
    try {
      const answer = queued ? fitting(method, queued.answer, options) : cancelled(method, options);
      note(queued ? 'answered' : 'cancelled', queued ? { answer } : { hint });
      return answer;
    } catch (error) {
      note('threw', { hint });
      // A listener that throws lets the window close, which is as good as pressing "Don't Save".
      this.events.closing?.preventDefault?.();
      throw error;
    }
  }

  /** For a dialog that the harness can only cancel. A caller who has queued an answer must hear that. */
  cancel(cause: Cause, method: DialogMethod, options: Options, failure: Failure): void {
    if (this.take(method)) cause.failure ??= failure;
    this.note(cause, method, options, { outcome: 'cancelled', hint: failure.reply.recovery });
  }

  /** Lists a dialog that is a person's to answer. `suspected` is a request that it may be holding up. */
  noteOpen(
    method: DialogMethod,
    options: Options,
    closed: Promise<unknown>,
    close?: OpenDialog['close'],
    suspected?: Cause,
  ): void {
    const note = this.describe(method, options);
    const id = this.open.add({ method, options, note, close }, closed);
    const inReply = { id, ...note, outcome: 'open' };
    suspected?.keep(suspected.dialogs, inReply);
    const noteClosed = (): string => (inReply.outcome = 'closed');
    closed.then(noteClosed, noteClosed);
  }

  private take(method: DialogMethod): { answer: unknown } | undefined {
    const index = this.waiting().findIndex((queued) => queued.method === method);
    return index < 0 ? undefined : this.queued.splice(index, 1)[0];
  }

  private showToPerson(method: DialogMethod, args: unknown[], show: (args: unknown[]) => unknown): unknown {
    const { method: shownAs, cause } = this.fromPage ?? { method, cause: this.causes.current('suspected') };
    const options = optionsOf(method, args);
    const { shown, close } =
      method === 'showMessageBox' ? showClosable(args, options, show) : { shown: show(args), close: undefined };
    if (!(shown instanceof Promise)) return shown;
    this.noteOpen(shownAs, options, shown, close, cause);
    // A promise of its own, since a rejection must stay the app's to handle.
    return shown.then();
  }

  private hintFor(method: DialogMethod): string | undefined {
    const answer = EXAMPLE_ANSWERS[method];
    const others = this.queued.length > 0 ? ` What is queued is for ${this.queued[0]?.method}.` : '';
    return answer === undefined
      ? undefined
      : `To answer it, first POST /dev/dialogs with ${JSON.stringify({ method, answer })}.${others}`;
  }

  private describe(method: DialogMethod, options: Options, outcome: object = {}): DialogNote {
    const { title, message, detail, buttons, defaultPath } = options;
    const fields = Object.entries({ method, title, message, detail, buttons, defaultPath, ...outcome });
    return this.redactor.json(
      Object.fromEntries(
        fields.flatMap(([key, value]) => (value === undefined ? [] : [[key, snapshot(value, NOTE_BUDGET)]])),
      ),
    ) as DialogNote;
  }

  private note(cause: Cause, method: DialogMethod, options: Options, outcome: object): void {
    const note = this.describe(method, options, outcome);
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
