import type { ErrorCode, Ok } from '../ipc/envelope.js';
import { advice, mention, WAIT, type Words } from './advice.js';
import { LimitError } from './values/json.js';

export interface FailureFields {
  code: ErrorCode;
  /** A stable word that a program can branch on. */
  reason: string;
  detail: Words;
  recovery: Words;
  /** False only if the work has not run and never will. */
  mayHaveRun?: boolean;
  data?: unknown;
  meta?: Record<string, unknown>;
  /** A page that may be stuck. It is looked into before the reply is sent, and is no part of that. */
  busyWindow?: number;
}

export type FailureReply = FailureFields & { ok: false };

/** A handler's own failure has no `reason`. */
export type Reply<Data = unknown> = (Ok<Data> | (Omit<FailureReply, 'reason'> & { reason?: string })) &
  Pick<FailureFields, 'meta'>;

export const withMeta = (reply: Reply, fields: object): Reply => ({ ...reply, meta: { ...reply.meta, ...fields } });

/** One of the harness's own failures. Thrown anywhere, it becomes the reply. */
export class Failure extends Error {
  readonly reply: FailureReply;
  readonly busyWindow?: number;

  constructor({ code, reason, detail, recovery, mayHaveRun = false, busyWindow, ...rest }: FailureFields) {
    super(String(detail));
    this.busyWindow = busyWindow;
    this.reply = { ok: false, code, reason, detail, recovery, mayHaveRun, ...rest };
  }

  with(changes: Partial<FailureFields>): Failure {
    return new Failure({ ...this.reply, busyWindow: this.busyWindow, ...changes });
  }
}

const withCode =
  (code: ErrorCode) =>
  (reason: string, detail: Words, recovery: Words, more?: Partial<FailureFields>): Failure =>
    new Failure({ code, reason, detail, recovery, ...more });

export const invalid = withCode('VALIDATION');
export const refused = withCode('UNAUTHORIZED');
export const notFound = withCode('NOT_FOUND');
export const conflict = withCode('CONFLICT');
export const overLimit = withCode('LIMIT_EXCEEDED');
export const failed = withCode('RUNTIME');
export const notReady = withCode('NOT_INITIALIZED');

export const timedOut = (detail: Words, recovery: Words, mayHaveRun: boolean): Failure =>
  failed('timeout', detail, recovery, { mayHaveRun });

export const badOption = (detail: Words, recovery: Words): Failure => invalid('bad-option', detail, recovery);

/** `excess` is the message of a LimitError. */
export function resultTooLarge(excess: string): Failure {
  return overLimit(
    'reply-too-large',
    `The result is ${excess}.`,
    advice`Ask for less: have the app return a part, or pick one out with JavaScript in ${mention('POST /test/execute')}.`,
    { mayHaveRun: true },
  );
}

/** Whatever was thrown, as a failure. Anything unforeseen is the harness's own fault. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof LimitError) return resultTooLarge(error.message);
  return failed(
    'internal',
    `The harness itself failed: ${error instanceof Error ? error.stack : String(error)}`,
    advice`Check the app with ${mention('GET /health')} and try again. If it repeats, report it to electron-dev-harness.`,
    { mayHaveRun: true },
  );
}

export function tooManyRequests(detail: string): Failure {
  return overLimit('too-many-requests', detail, 'Wait for them or hang up on them, and send fewer at once.');
}

export const appQuit = (): Failure =>
  notReady('app-quit', 'The app quit before it answered.', advice`Start the app again, and wait for it with ${WAIT}.`);

/** What a request is waiting on. `isFinal` says that there is no use in that. */
export interface Obstacle {
  failure: Failure;
  isFinal: boolean;
}
