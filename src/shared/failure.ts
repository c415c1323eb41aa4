import type { ErrorCode, Fail } from '../ipc/envelope.js';
import { LimitError } from './values/json.js';

export interface FailureFields {
  code: ErrorCode;
  /** A stable word that a program can branch on. */
  reason: string;
  detail: string;
  recovery: string;
  /** False only if the work has not run and never will. */
  mayHaveRun?: boolean;
  data?: unknown;
  meta?: Record<string, unknown>;
  /** A page that may be stuck. It is looked into before the reply is sent, and is no part of that. */
  busyWindow?: number;
}

export type FailureReply = Fail & FailureFields;

/** One of the harness's own failures. Thrown anywhere, it becomes the reply. */
export class Failure extends Error {
  readonly reply: FailureReply;
  readonly busyWindow?: number;

  constructor({ code, reason, detail, recovery, mayHaveRun = false, busyWindow, ...rest }: FailureFields) {
    super(detail);
    this.busyWindow = busyWindow;
    this.reply = { ok: false, code, reason, detail, recovery, mayHaveRun, ...rest };
  }

  with(changes: Partial<FailureFields>): Failure {
    return new Failure({ ...this.reply, busyWindow: this.busyWindow, ...changes });
  }
}

export function invalid(reason: string, detail: string, recovery: string): Failure {
  return new Failure({ code: 'VALIDATION', reason, detail, recovery });
}

export function timedOut(detail: string, recovery: string, mayHaveRun: boolean): Failure {
  return new Failure({ code: 'RUNTIME', reason: 'timeout', detail, recovery, mayHaveRun });
}

/** `excess` is the message of a LimitError. */
export function resultTooLarge(excess: string): Failure {
  return new Failure({
    code: 'LIMIT_EXCEEDED',
    reason: 'reply-too-large',
    detail: `The result is ${excess}.`,
    recovery: 'Ask for less: have the app return a part, or pick one out with JavaScript in POST /test/execute.',
    mayHaveRun: true,
  });
}

/** Whatever was thrown, as a failure. Anything unforeseen is the harness's own fault. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof LimitError) return resultTooLarge(error.message);
  return new Failure({
    code: 'RUNTIME',
    reason: 'internal',
    detail: `The harness itself failed: ${error instanceof Error ? error.stack : String(error)}`,
    recovery: 'Check the app with GET /health and try again. If it repeats, report it to electron-dev-harness.',
    mayHaveRun: true,
  });
}
