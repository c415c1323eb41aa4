// The page's way to the routes. The token stays in this tab, and travels by header alone.
import type { Fail } from '../ipc/envelope.js';
import type { JsonObject } from '../shared/values/json.js';

const TOKEN_KEY = 'token';

export type Failure = Fail & { reason?: string; mayHaveRun?: boolean; data?: JsonObject };
/** `headers` is missing if nothing has answered. */
export type Reply<Fields> = (({ ok: true } & Fields) | Failure) & { headers?: Headers };

const UNREACHABLE: Failure = {
  ok: false,
  code: 'NOT_INITIALIZED',
  reason: 'unreachable',
  detail: 'The app does not answer.',
  recovery: 'This page reconnects once it is running again.',
};

const FROZEN: Failure = {
  ...UNREACHABLE,
  reason: 'frozen',
  detail: 'The app does not answer. What is shown here is from before.',
  recovery: 'Its whole process has been stopped.',
};

const CUT_OFF: Failure = {
  ...UNREACHABLE,
  code: 'RUNTIME',
  detail: 'The call was sent, and the app went away before it answered. The call may have run, and may be the cause.',
  recovery: "See the app's terminal.",
  mayHaveRun: true,
};

/** For a route that takes no time. A blocked main is reported after `QUICK_MS`, so this is for a stopped process. */
export const FROZEN_AFTER_MS = 5000;
const QUICK_MS = 2000;
export const WINDOWS = `/dev/windows?timeout=${QUICK_MS}`;
/** A person can browse far more than the routes give by default. */
export const MAX_BYTES = 8_000_000;

/** Takes `#token=…` out of the address, where the history and a screenshot would keep it. */
export function takeTokenFromAddress(): void {
  const token = /^#token=(.+)$/s.exec(location.hash)?.[1];
  if (token === undefined) return;
  // Not URLSearchParams, which would read the `+` of a base64 token as a space.
  setToken(token.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent));
  history.replaceState(null, '', '/');
}

export const setToken = (token: string): void => sessionStorage.setItem(TOKEN_KEY, token.trim());

export const hasToken = (): boolean => Boolean(sessionStorage.getItem(TOKEN_KEY));

export type Query = Record<string, string | number | boolean | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '' && value !== false);
  const text = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

/** The app that answered first. Another that takes its port is sent nothing. */
export let appId: string | null = null;

/** Changes when the app restarts. */
export const runOf = (reply?: Reply<object>): string | undefined => reply?.headers?.get('X-Harness-Pid') ?? undefined;

/** A picture comes under `image`. */
export async function ask<Fields>(path: string, init: RequestInit = {}): Promise<Reply<Fields>> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = {
    'X-Harness-Caller': 'dashboard',
    // A header holds bytes, not characters.
    ...(token && { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` }),
    ...(appId && { 'X-Harness-App-Id': appId }),
  };
  try {
    const response = await fetch(path, { ...init, headers });
    appId ??= response.headers.get('X-Harness-App-Id');
    const isImage = response.headers.get('Content-Type') === 'image/png';
    const reply = isImage ? { ok: true, image: await response.blob() } : await response.json();
    return Object.defineProperty(reply, 'headers', { value: response.headers });
  } catch {
    return init.signal?.aborted ? FROZEN : UNREACHABLE;
  }
}

/** `fetch` fails alike whether or not the request got there, so the app is first asked whether it is there. */
export async function send<Fields>(path: string, body: string): Promise<Reply<Fields>> {
  const before = await ask(WINDOWS, { signal: AbortSignal.timeout(FROZEN_AFTER_MS) });
  if (!before.ok) return { ...before, detail: `The call was not sent. ${before.detail}`, mayHaveRun: false };
  const reply = await ask<Fields>(path, { method: 'POST', body });
  return reply === UNREACHABLE ? CUT_OFF : reply;
}
