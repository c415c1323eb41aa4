import { excerptOf, SEARCHED_LINES } from '../../shared/commandOutput.js';
import { Echoes, linesOf } from '../../shared/echoes.js';
import type { Gateway } from '../../shared/gateway/gateway.js';
import type { LinkedApp } from '../../shared/gateway/linkedApp.js';
import { commandRecord } from '../../shared/lineLevel.js';
import { MAX_ENTRIES, MAX_MESSAGE_LENGTH } from '../../shared/logBuffer.js';
import { WholeLines } from '../../shared/wholeLines.js';

/** More than can be on their way through a pipe. */
const MAX_PRINTED = 15_000;
/** As in `[electron] 12:00:01 text`, from a launcher that prints the app's lines again. */
const LAUNCHER_WORD = /^\S+\s*/;

/** Puts the command's output into the logs. While there is an app it goes by way of that, which numbers the entries. */
export class CommandLog {
  private readonly output = new WholeLines(MAX_MESSAGE_LENGTH);
  /** Not yet logged. The first `sent` of them are with the app. */
  private pending: string[] = [];
  private sent = 0;
  private last: string[] = [];
  /** What the app has printed, and has logged too. */
  private readonly printed = new WholeLines(MAX_MESSAGE_LENGTH);
  private readonly echoes = new Echoes(MAX_PRINTED, LAUNCHER_WORD);

  constructor(private readonly gateway: Gateway) {}

  add(text: string): void {
    if (text) this.log(linesOf(this.output.take(text)).filter((line) => !this.echoes.take(line)));
  }

  notePrinted(text: string, recordMessage?: string): void {
    if (recordMessage === undefined) this.echoes.expect(this.printed.take(text));
    else this.echoes.expectRecord(text, recordMessage);
  }

  follow(app: LinkedApp): void {
    // What came before has led to an app, and would only hide what goes wrong next.
    this.last = [];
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
    return excerptOf(
      [...this.last, ...linesOf(this.output.unfinished)].map((line) => this.gateway.redactor.text(line)),
    );
  }

  /** For a new start of the command. */
  forgetLastLines(): void {
    this.notePrinted('\n');
    this.add('\n');
    this.last = [];
  }

  private log(lines: string[]): void {
    this.last = this.last.concat(lines).slice(-SEARCHED_LINES);
    // While main is blocked, they wait.
    this.pending = this.pending.concat(lines.slice(-MAX_ENTRIES));
    this.pending.splice(this.sent, Math.max(0, this.pending.length - this.sent - MAX_ENTRIES));
    this.pass();
  }

  private pass(): void {
    const { liveApp: app, logs } = this.gateway;
    if (!app) {
      for (const msg of this.pending.splice(0)) logs.add(commandRecord(msg));
    } else if (!app.isSilent && this.sent < this.pending.length) {
      app.send({ kind: 'output', lines: this.pending.slice(this.sent) });
      this.sent = this.pending.length;
    }
  }
}
