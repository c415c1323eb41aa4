import { stripVTControlCharacters } from 'node:util';
import { isDebugLine, levelIn } from '../../../../shared/lineLevel.js';
import { MAX_MESSAGE_LENGTH, type Level } from '../../../../shared/logBuffer.js';
import { WholeLines } from '../../../../shared/wholeLines.js';
import { recordInLine, type Said } from './jsonRecord.js';
import type { Fd } from './outputTap.js';

/** After this much silence, a line that has no end is logged as it is. */
const UNFINISHED_AFTER_MS = 500;
/** A record in JSON can be read only if it is whole. */
const MAX_LINE_LENGTH = 16 * MAX_MESSAGE_LENGTH;
/** Indented, or a bracket of an object that is printed over several lines. */
const CONTINUATION = /^(?:\s|[[{]$|[\]})][\]}),;]*$)/;
const STACK_FRAME = /^\s+at /;

export interface LineListener {
  /** Each is read only if it is to be kept. */
  hear(entries: (() => Said)[]): void;
  /** For each line, at once. */
  noteLine?(line: string): void;
  /** Whether it is in the logs already. */
  isEcho?(line: string): boolean;
  /** Of the process that prints. */
  pid(): number | undefined;
}

/** Makes log entries of what is written to one stream: one for each line, with the indented lines below it. */
export class LineReader {
  private readonly lines = new WholeLines(MAX_LINE_LENGTH);
  private timer?: NodeJS.Timeout;
  private lastLevel?: Level;

  constructor(
    private readonly fd: Fd,
    private readonly listener: LineListener,
  ) {}

  write(text: string): void {
    const ended = this.lines.take(text);
    clearTimeout(this.timer);
    if (this.lines.unfinished) this.timer = setTimeout(() => this.flush(), UNFINISHED_AFTER_MS).unref();
    if (ended) this.listener.hear(this.group(ended).map((lines) => () => this.read(lines)));
  }

  flush(): void {
    if (this.lines.unfinished) this.write('\n');
  }

  private group(text: string): string[][] {
    const groups: string[][] = [];
    // A private key is masked only as a whole.
    let isInKey = false;
    let open: string[] | undefined;
    for (const written of stripVTControlCharacters(text).split('\n')) {
      // What a terminal shows of a progress bar in the end.
      const line = written.split('\r').findLast(Boolean)?.trimEnd();
      if (!line) continue;
      this.listener.noteLine?.(line);
      // Two stacks can have a frame in common, so that alone is no echo.
      if (open && (isInKey || CONTINUATION.test(line))) open.push(line);
      else if (this.listener.isEcho?.(line)) open = undefined;
      else groups.push((open = [line]));
      isInKey = (isInKey || line.includes('-----BEGIN ')) && !line.includes('-----END ');
    }
    return groups;
  }

  private read(lines: string[]): Said {
    const msg = lines.join('\n');
    const said = recordInLine(msg, this.listener.pid()) ?? { level: this.levelOf(lines), msg };
    this.lastLevel = said.level;
    return said;
  }

  private levelOf([first = '', ...rest]: string[]): Level {
    const stated = STACK_FRAME.test(first) ? this.lastLevel : levelIn(first);
    if (stated) return stated;
    if (isDebugLine(first) || isDebugLine(rest.at(-1) ?? '')) return 'debug';
    if (rest.some((line) => STACK_FRAME.test(line))) return 'error';
    return this.fd === 2 ? 'warn' : 'info';
  }
}
