import { dialog } from 'electron';
import { advice, mention, type Words } from '../../../shared/advice.js';
import { now } from '../../../shared/clock.js';
import type { Failure } from '../../../shared/failure.js';
import { preview } from '../../../shared/values/preview.js';
import { takePageDialogs } from '../../core/electronInternals.js';
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import { keep, type RequestScope } from '../../core/requests/requestScope.js';
import { logsFeature } from '../logs/setup.js';
import { cancelled, EXAMPLE_ANSWERS, fitting, NATIVE_METHODS, optionsOf } from './dialogMethods.js';
import type { DialogMethod, DialogNote, Options } from './dialogMethods.js';
import type { LifecycleEvents } from './lifecycleEvents.js';
import { OpenDialogs, showClosable, type OpenDialog } from './openDialogs.js';

export const QUEUE_MS = 60_000;
const MAX_RECENT = 20;
const NOTE_BUDGET = 2000;

/** Those of one request. */
export const dialogNotes = (): DialogNote[] => [];

/** Answers the dialogs that it can trace to a request, in the place of a person who is not there. Any other opens. */
export class Dialogs {
  private queued: { method: DialogMethod; answer: unknown; expiresAt: number }[] = [];
  recent: DialogNote[] = [];
  readonly open = new OpenDialogs();
  /** Electron is showing a page's own dialog, which it does with a message box. */
  private fromPage?: { method: DialogMethod; scope: RequestScope | undefined };

  constructor(
    private readonly core: Core,
    private readonly events: LifecycleEvents,
  ) {}

  start(): void {
    this.events.start();
    for (const method of NATIVE_METHODS) {
      const show = dialog[method] as (...args: unknown[]) => unknown;
      const answerOrShow = (...args: unknown[]): unknown => {
        const scope = this.core.requests.current('traced');
        if (!scope) return this.showToPerson(method, args, (given) => show.apply(dialog, given));
        const answer = (): unknown => this.answer(scope, method, optionsOf(method, args));
        return method.endsWith('Sync') || method === 'showErrorBox'
          ? answer()
          : new Promise((resolve) => resolve(answer()));
      };
      Object.assign(dialog, { [method]: answerOrShow });
    }
  }

  watch(page: Page): void {
    const { attribution } = this.core.tap;
    this.events.follow(page.contents);
    takePageDialogs(page.contents, (method, message, show) => {
      const scope = attribution.workingIn(page.id);
      if (scope) return this.answer(scope, method, { message }) === true;
      page.noteDialog();
      this.fromPage = { method, scope: attribution.suspectedIn(page.id) };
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

  answer(scope: RequestScope, method: DialogMethod, options: Options): unknown {
    const queued = this.take(method);
    const hint = this.hintFor(method);
    const note = (outcome: string, fields: object): void => this.note(scope, method, options, { outcome, ...fields });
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
  cancel(scope: RequestScope, method: DialogMethod, options: Options, failure: Failure): void {
    if (this.take(method)) scope.failure ??= failure;
    this.note(scope, method, options, { outcome: 'cancelled', hint: failure.reply.recovery });
  }

  /** Lists a dialog that is a person's to answer. `suspected` is a request that it may be holding up. */
  noteOpen(
    method: DialogMethod,
    options: Options,
    closed: Promise<unknown>,
    close?: OpenDialog['close'],
    suspected?: RequestScope,
  ): void {
    const note = this.describe(method, options);
    const id = this.open.add({ method, options, note, close }, closed);
    const inReply = { id, ...note, outcome: 'open' };
    if (suspected) keep(suspected.data(dialogNotes), inReply);
    const noteClosed = (): string => (inReply.outcome = 'closed');
    closed.then(noteClosed, noteClosed);
  }

  private take(method: DialogMethod): { answer: unknown } | undefined {
    const index = this.waiting().findIndex((queued) => queued.method === method);
    return index < 0 ? undefined : this.queued.splice(index, 1)[0];
  }

  private showToPerson(method: DialogMethod, args: unknown[], show: (args: unknown[]) => unknown): unknown {
    const { method: shownAs, scope } = this.fromPage ?? { method, scope: this.core.requests.current('suspected') };
    const options = optionsOf(method, args);
    const { shown, close } =
      method === 'showMessageBox' ? showClosable(args, options, show) : { shown: show(args), close: undefined };
    if (!(shown instanceof Promise)) return shown;
    this.noteOpen(shownAs, options, shown, close, scope);
    // A promise of its own, since a rejection must stay the app's to handle.
    return shown.then();
  }

  private hintFor(method: DialogMethod): Words | undefined {
    const answer = EXAMPLE_ANSWERS[method];
    const others = this.queued.length > 0 ? ` What is queued is for ${this.queued[0]?.method}.` : '';
    return answer === undefined
      ? undefined
      : advice`To answer it, first ${mention('POST /dev/dialogs', {}, { method, answer })}.${others}`;
  }

  private describe(method: DialogMethod, options: Options, outcome: object = {}): DialogNote {
    const { title, message, detail, buttons, defaultPath } = options;
    const fields = Object.entries({ method, title, message, detail, buttons, defaultPath, ...outcome });
    return this.core.redactor.json(
      Object.fromEntries(
        fields.flatMap(([key, value]) => (value === undefined ? [] : [[key, preview(value, NOTE_BUDGET)]])),
      ),
    ) as DialogNote;
  }

  private note(scope: RequestScope, method: DialogMethod, options: Options, { hint, ...outcome }: DialogNote): void {
    const note = { ...this.describe(method, options, outcome), hint };
    keep(scope.data(dialogNotes), note);
    this.recent = [...this.recent, note].slice(-MAX_RECENT);
    if (scope.answeredAt === undefined) return;
    this.core.get(logsFeature).add({
      level: 'warn',
      source: 'main',
      msg: `A ${method} came after its call's reply.`,
      fields: { kind: 'dialog', ...JSON.parse(JSON.stringify(note)) },
    });
  }
}
