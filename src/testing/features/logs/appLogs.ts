import { Echoes } from '../../../shared/echoes.js';
import { LogBuffer } from '../../../shared/logBuffer.js';

const MAX_ECHOES = 5000;
/** As in `[worker] text`. */
const RELAY_PREFIX = /^\[[^\]]*\]:?\s*/;

/** The logs in the main process, where some entries take a moment to arrive. */
export class AppLogs extends LogBuffer {
  /** What main may print, though it is logged already: a record of pino's, or a line that it passes on. */
  readonly echoes = new Echoes(MAX_ECHOES, RELAY_PREFIX);
  /** Each reads what another process has logged so far. */
  readonly readers = new Set<() => void>();
  /** The errors of threads, which Node throws again in main if the app does not listen for them. */
  readonly threadErrors = new WeakSet<object>();
  private readonly coming = new Set<Promise<unknown>>();

  /** `work` ends soon, and adds an entry. */
  expect(work: Promise<unknown>): void {
    const settled: Promise<unknown> = work.catch(() => {}).then(() => this.coming.delete(settled));
    this.coming.add(settled);
  }

  readOthers(): void {
    for (const read of this.readers) read();
  }

  /** Resolves once what has been logged until now is here. */
  async caughtUp(): Promise<void> {
    this.readOthers();
    await Promise.all(this.coming);
  }
}
