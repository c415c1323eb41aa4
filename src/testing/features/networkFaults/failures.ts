// How each client reports a network that has really failed.
import type { Protocol } from 'devtools-protocol';
import { isIP } from 'node:net';
import { getSystemErrorMap } from 'node:util';

export const FAILURES = {
  refused: { code: 'ECONNREFUSED', chromium: 'ERR_CONNECTION_REFUSED', reason: 'ConnectionRefused' },
  reset: { code: 'ECONNRESET', chromium: 'ERR_CONNECTION_RESET', reason: 'ConnectionReset' },
  timeout: { code: 'ETIMEDOUT', chromium: 'ERR_TIMED_OUT', reason: 'TimedOut' },
  dns: { code: 'ENOTFOUND', chromium: 'ERR_NAME_NOT_RESOLVED', reason: 'NameNotResolved' },
  offline: { code: 'ENETUNREACH', chromium: 'ERR_INTERNET_DISCONNECTED', reason: 'InternetDisconnected' },
} satisfies Record<string, { code: string; chromium: string; reason: Protocol.Network.ErrorReason }>;

export type FailureName = keyof typeof FAILURES;

/** By its name here, or by Node's or Chromium's. */
export function failureNamed(given: string): FailureName | undefined {
  const word = given
    .trim()
    .toUpperCase()
    .replace(/^NET::/, '');
  const found = Object.entries(FAILURES).find(([name, { code, chromium }]) =>
    [name.toUpperCase(), code, chromium].includes(word),
  );
  return found?.[0] as FailureName | undefined;
}

export const chromiumError = (failure: FailureName): Error => new Error(`net::${FAILURES[failure].chromium}`);

const errnoOf = (code: string): number | undefined => [...getSystemErrorMap()].find(([, [name]]) => name === code)?.[0];

export function nodeError(failure: FailureName, url: string): Error {
  const { hostname = '', port: givenPort, protocol } = URL.parse(url) ?? {};
  const address = hostname.replace(/^\[|\]$/g, '');
  const errorWith = (syscall: string, code: string, place: string, more?: object): Error =>
    Object.assign(new Error(`${syscall} ${code} ${place}`.trim()), { errno: errnoOf(code), code, syscall }, more);

  // With no network, a name fails before any connection is tried.
  if (failure === 'dns' || (failure === 'offline' && !isIP(address)))
    return errorWith('getaddrinfo', 'ENOTFOUND', address, { errno: errnoOf('EAI_NONAME'), hostname: address });
  const { code } = FAILURES[failure];
  if (failure === 'reset') return errorWith('read', code, '');
  const port = Number(givenPort) || (protocol === 'https:' ? 443 : 80);
  return errorWith('connect', code, `${address}:${port}`, { address, port });
}
