const DEFAULT_RECOVERY = {
  VALIDATION: 'Correct the arguments and call again.',
  UNAUTHORIZED: 'Get the permission that is missing, then call again.',
  NOT_FOUND: 'Check the name or id against the current state, then call again.',
  CONFLICT: 'Read the current state, resolve the conflict, then call again.',
  LIMIT_EXCEEDED: 'Ask for less, or wait and call again.',
  RUNTIME: "Find the cause in the main process's log, fix it, then call again.",
  NOT_INITIALIZED: 'Wait until the app has started, then call again.',
};

export type ErrorCode = keyof typeof DEFAULT_RECOVERY;

export const ERROR_CODES = /* @__PURE__ */ Object.keys(DEFAULT_RECOVERY);

export interface Ok<Data = unknown> {
  ok: true;
  data: Data;
}

export interface Fail {
  ok: false;
  code: ErrorCode;
  detail: string;
  /** What the caller should do next. */
  recovery: string;
  data?: unknown;
}

export type Envelope<Data = unknown> = Ok<Data> | Fail;

/**
 * @example
 * instrumentedHandleEnvelope('notes:count', () => ok(notes.length));
 */
export function ok(): Ok<undefined>;
export function ok<Data>(data: Data): Ok<Data>;
export function ok(data?: unknown): Ok {
  return { ok: true, data };
}

/**
 * @example
 * return fail('NOT_FOUND', `No note ${id}.`, { recovery: 'List the ids with notes:list.' });
 */
export function fail(code: ErrorCode, detail: string, extra: { recovery?: string; data?: unknown } = {}): Fail {
  // An unknown code would not be read as an envelope, and the failure would pass for data.
  if (!isErrorCode(code)) {
    throw new TypeError(`fail: "${code}" is not one of ${ERROR_CODES.join(', ')}. (${detail})`);
  }
  const failure: Fail = { ok: false, code, detail: String(detail), recovery: extra.recovery || DEFAULT_RECOVERY[code] };
  return extra.data === undefined ? failure : { ...failure, data: extra.data };
}

/** Takes a handler's value as an envelope only if that loses nothing. Any other value goes whole under `data`. */
export function toEnvelope(value: unknown): Envelope {
  // An inherited `ok`, such as that of a fetch Response, makes no envelope.
  if (typeof value !== 'object' || value === null || !Object.hasOwn(value, 'ok')) return ok(value);
  const { ok: succeeded, code, detail, recovery, data } = value as Record<string, unknown>;
  const hasOnly = (...keys: string[]): boolean => Object.keys(value).every((key) => keys.includes(key));

  if (succeeded === true && hasOnly('ok', 'data')) return ok(data);
  if (
    succeeded === false &&
    hasOnly('ok', 'code', 'detail', 'recovery', 'data') &&
    isErrorCode(code) &&
    isOptionalText(detail) &&
    isOptionalText(recovery)
  ) {
    return fail(code, detail ?? 'The handler gave no detail.', { recovery, data });
  }
  return ok(value);
}

/** The text of whatever was thrown, which need not be an Error. */
export function messageOf(thrown: unknown): string {
  try {
    const { message } = Object(thrown) as { message?: unknown };
    if (typeof message === 'string' && message) return message;
    return typeof thrown === 'object' && !(thrown instanceof Error) ? JSON.stringify(thrown) : String(thrown);
  } catch {
    return 'A value that cannot be shown was thrown.';
  }
}

function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && Object.hasOwn(DEFAULT_RECOVERY, code);
}

function isOptionalText(value: unknown): value is string | undefined {
  return value === undefined || typeof value === 'string';
}
