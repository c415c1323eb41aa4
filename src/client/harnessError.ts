import type { ErrorCode } from '../ipc/envelope.js';
import { stringifyFor } from '../shared/advice.js';
import { Failure } from '../shared/failure.js';
import { routes } from './routeTable.js';

export interface Meta {
  window?: number;
  ms?: number;
  hint?: string;
  /** What was thrown, with its stack in the main process. */
  error?: { name: string; message: string; stack?: string; code?: unknown; cause?: unknown };
  [other: string]: unknown;
}

/**
 * A failure of the app's handler or of the harness.
 *
 * @example
 * await app.invoke('notes:get', 7).catch(({ code, detail, recovery }) => console.log(code, detail, recovery));
 */
export class HarnessError extends Error {
  override readonly name = 'HarnessError';
  declare readonly code: ErrorCode;
  declare readonly detail: string;
  /** What to do next. */
  declare readonly recovery: string;
  /** A stable word, on the harness's own failures. */
  declare readonly reason?: string;
  /** False only if the work has not run and never will. */
  declare readonly mayHaveRun?: boolean;
  declare readonly data?: unknown;
  declare readonly meta?: Meta;
  declare readonly effects?: Record<string, unknown>;
  declare readonly ran?: Record<string, unknown>;
  declare readonly profile?: Record<string, unknown>;

  constructor(failure: Omit<HarnessError, keyof Error>) {
    super(`${failure.detail}\n${failure.recovery}`);
    Object.assign(this, Object.fromEntries(Object.entries(failure).filter(([key]) => key !== 'ok')));
  }
}

/** Throws the client's own failures as a `HarnessError` too, and anything else as it is. */
export function rethrow(error: unknown): never {
  if (!(error instanceof Failure)) throw error;
  throw new HarnessError(JSON.parse(stringifyFor({ caller: 'client', routes }, error.reply)));
}
