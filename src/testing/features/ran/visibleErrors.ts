import { messageOf } from '../../../ipc/envelope.js';
import type { Reply } from '../../../shared/failure.js';
import type { StoredLog } from '../../../shared/logBuffer.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import type { IpcCall } from '../../core/ipc/ipcCall.js';
import type { Thrown } from './exceptions.js';

const MAX_TEXTS = 1000;
/** A shorter message could be part of any other by chance. */
const TELLING_LENGTH = 8;
/** An error's name, and what Electron puts before a handler's error on its way to the page. */
const PREFIXES = /^(?:[\w$]+(?: \[\w+\])?: )?(?:Error invoking remote method '.*?': (?:[\w$]+: )?)?/;
const SHOWS_OBJECT = /\[object Object\]|^(?:Uncaught (?:\(in promise\) )?)?(?:[\w$]+ )?\{/;

/**
 * The errors that have come to light during a recording: uncaught, or in a reply. V8 cannot tell that, since it counts
 * Electron's, a framework's and the harness's `catch` like the app's. They are compared by their words, which is all
 * that survives IPC and the context bridge.
 */
export class VisibleErrors {
  private readonly texts = new Set<string>();

  constructor(private readonly redactor: Redactor) {}

  addReply(reply: Reply): void {
    const { error } = (reply.meta ?? {}) as { error?: { name: string; message: string; cause?: unknown } };
    if (!error) return void (reply.ok || typeof reply.detail !== 'string' || this.add(reply.detail));
    this.add(error.name === 'object' ? '[object Object]' : error.message);
    if (error.cause) this.add(messageOf(error.cause));
  }

  /** An error that goes back to the app's own page is still the page's to swallow. */
  addCall({ failure, fromHarness, type }: IpcCall): void {
    if (failure?.kind === 'threw' && (fromHarness || type === 'send')) this.add(messageOf(failure.error));
  }

  addLog({ level, json }: StoredLog): void {
    const entry = level === 'error' ? (JSON.parse(json) as { kind?: string; msg: string }) : undefined;
    if (entry?.kind === 'uncaught') this.add(entry.msg);
  }

  has({ text, isPlainObject }: Thrown): boolean {
    const message = this.redactor.text(text.replace(PREFIXES, ''));
    const tells = (shown: string): boolean =>
      message.length >= TELLING_LENGTH
        ? shown.includes(message)
        : shown.split('\n').some((line) => line === message || line.endsWith(` ${message}`));
    return [...this.texts].some((shown) => tells(shown) || (isPlainObject && SHOWS_OBJECT.test(shown)));
  }

  private add(text: string): void {
    if (this.texts.size < MAX_TEXTS) this.texts.add(this.redactor.text(text));
  }
}
