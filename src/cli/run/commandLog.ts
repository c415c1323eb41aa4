import { stripVTControlCharacters } from 'node:util';
import QuickLRU from 'quick-lru';
import type { Gateway } from '../../shared/gateway/gateway.js';
import type { LinkedApp } from '../../shared/gateway/linkedApp.js';
import { MAX_OUTPUT_LINE, OUTPUT_LINES } from '../../shared/limits.js';
import { MAX_ENTRIES, MAX_MESSAGE_LENGTH } from '../../shared/logBuffer.js';
import { clip } from '../../shared/values/json.js';

/** More than can be on their way through a pipe. */
const MAX_PRINTED = 15_000;
/** As in `[electron] 12:00:01 text`, from a launcher that prints the app's lines again. */
const MAX_PREFIX_WORDS = 3;

const linesOf = (text: string): string[] =>
  stripVTControlCharacters(text)
    .split(/[\r\n]+/)
    .map((line) => line.trimEnd())
    .filter(Boolean);

/** Puts the command's output into the logs. While there is an app it goes by way of that, which numbers the entries. */
export class CommandLog {
  private unfinished = '';
  /** Not yet logged. The first `sent` of them are with the app. */
  private pending: string[] = [];
  private sent = 0;
  private last: string[] = [];
  /** How often main has printed each line that it has logged too. */
  private readonly printed = new QuickLRU<string, number>({ maxSize: MAX_PRINTED });

  constructor(private readonly gateway: Gateway) {}

  add(text: string): void {
    if (!text) return;
    const whole = this.unfinished + text;
    const end = whole.length > MAX_MESSAGE_LENGTH && !text.includes('\n') ? whole.length : whole.lastIndexOf('\n') + 1;
    this.unfinished = whole.slice(end);
    this.log(linesOf(whole.slice(0, end)).filter((line) => !this.takePrinted(line)));
  }

  notePrinted(text: string): void {
    for (const line of linesOf(text)) this.printed.set(line.trim(), (this.printed.get(line.trim()) ?? 0) + 1);
  }

  follow(app: LinkedApp): void {
    app
      .on('log', ({ isOutput }) => {
        if (!isOutput || this.gateway.app !== app || this.sent === 0) return;
        this.pending.shift();
        this.sent--;
      })
      .on('change', () => this.pass())
      .on('gone', () => (this.sent = 0));
  }

  /** Masked. A line that has no end yet, such as a question, is among them. */
  lastLines(): string[] {
    return [...this.last, ...linesOf(this.unfinished)]
      .slice(-OUTPUT_LINES)
      .map((line) => clip(this.gateway.redactor.text(line), MAX_OUTPUT_LINE));
  }

  /** For a new start of the command. */
  forgetLastLines(): void {
    this.add('\n');
    this.last = [];
  }

  private log(lines: string[]): void {
    this.last = this.last.concat(lines).slice(-OUTPUT_LINES);
    // While main is blocked, they wait.
    this.pending = this.pending.concat(lines.slice(-MAX_ENTRIES));
    this.pending.splice(this.sent, Math.max(0, this.pending.length - this.sent - MAX_ENTRIES));
    this.pass();
  }

  private pass(): void {
    const { liveApp: app, logs } = this.gateway;
    if (!app) {
      for (const msg of this.pending.splice(0)) logs.add({ level: 'info', source: 'command', msg });
    } else if (!app.isSilent && this.sent < this.pending.length) {
      app.send({ kind: 'output', lines: this.pending.slice(this.sent) });
      this.sent = this.pending.length;
    }
  }

  private takePrinted(line: string): boolean {
    let rest = line.trim();
    for (let words = 0; words <= MAX_PREFIX_WORDS && rest; words++) {
      const count = this.printed.get(rest) ?? 0;
      if (count > 0) return Boolean(this.printed.set(rest, count - 1));
      rest = rest.replace(/^\S+\s*/, '');
    }
    return false;
  }
}
