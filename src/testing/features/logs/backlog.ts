import { MAX_ENTRIES } from '../../../shared/logBuffer.js';

const AT_ONCE = 200;

interface Line {
  add(): void;
  isError: boolean;
}

/**
 * A page's flood comes in one piece, and the main process does nothing else until it has been through it. So beyond the
 * first lines of a turn of the loop, only those that the buffer would keep are read.
 */
export class Backlog {
  private lines: Line[] = [];
  private thisTurn = 0;
  private skipped = 0;

  constructor(private readonly skip: (count: number) => void) {}

  push(line: Line): void {
    if (this.thisTurn++ === 0) setImmediate(() => this.drain());
    if (this.thisTurn <= AT_ONCE) return line.add();
    if (this.lines.push(line) < 2 * MAX_ENTRIES) return;
    // The recent errors are kept apart from the buffer.
    const old = this.lines.splice(0, MAX_ENTRIES);
    const errors = old.filter(({ isError }) => isError).slice(-AT_ONCE);
    for (const error of errors) error.add();
    this.skipped += old.length - errors.length;
  }

  private drain(): void {
    if (this.skipped > 0) this.skip(this.skipped);
    this.thisTurn = this.skipped = 0;
    for (const line of this.lines.splice(0)) line.add();
  }
}
