import { dialog } from 'electron';
import { now } from '../clock.js';
import { takePageDialogs, UNCAUGHT_ERROR_TITLE } from '../electronInternals.js';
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
import { LifecycleEvents } from './lifecycleEvents.js';

/** A dialog that the harness answered, with what it would have shown. */
export type DialogNote = JsonObject;

export const QUEUE_MS = 60_000;
const MAX_RECENT = 20;
const NOTE_BUDGET = 2000;

/** Answers the dialogs that a request has caused, in the place of a person who is not there. */
export class Dialogs {
  private queued: { method: DialogMethod; answer: unknown; expiresAt: number }[] = [];
  recent: DialogNote[] = [];
  private readonly events: LifecycleEvents;

  constructor(
    private readonly causes: Causes,
    private readonly logs: LogBuffer,
    private readonly redactor: Redactor,
  ) {
    this.events = new LifecycleEvents(causes);
  }

  start(): void {
    this.events.start();
    for (const method of NATIVE_METHODS) {
      const show = dialog[method] as (...args: unknown[]) => unknown;
      const answerOrShow = (...args: unknown[]): unknown => {
        // Node may have dropped the context by the time that Electron reports an uncaught error.
        const cause =
          this.causes.current('likely') ?? (args[0] === UNCAUGHT_ERROR_TITLE ? this.causes.latest() : undefined);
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
    this.events.follow(page.contents);
    takePageDialogs(page.contents, (method, message) => {
      const cause = this.causes.markedIn(page.id) ?? this.causes.suspectedIn(page.id) ?? this.causes.callingIn(page.id);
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

  answer(cause: Cause, method: DialogMethod, options: Options): unknown {
    const index = this.waiting().findIndex((queued) => queued.method === method);
    const [queued] = index < 0 ? [] : this.queued.splice(index, 1);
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

  private hintFor(method: DialogMethod): string | undefined {
    const answer = EXAMPLE_ANSWERS[method];
    const others = this.queued.length > 0 ? ` What is queued is for ${this.queued[0]?.method}.` : '';
    return answer === undefined
      ? undefined
      : `To answer it, first POST /dev/dialogs with ${JSON.stringify({ method, answer })}.${others}`;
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
