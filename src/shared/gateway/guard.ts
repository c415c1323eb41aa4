import type { IncomingMessage } from 'node:http';
import { byCaller } from '../advice.js';
import { refused } from '../failure.js';
import { clip } from '../values/json.js';
import { SocketOwners } from './socketOwner.js';

const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\]):\d{1,5}$/i;
const ROOT = 0;

/** Decides who gets in. */
export class Guard {
  private readonly owners = new SocketOwners();
  private readonly admitted = new WeakSet<object>();

  /** Throws a Failure for a request that must be refused. Only a connection's first has to wait. */
  admit(request: IncomingMessage, token: string | undefined): Promise<void> | void {
    requireLoopbackHost(request);
    refuseWebPages(request);
    if (token) return requireToken(request, token);
    const { socket } = request;
    if (process.platform !== 'linux' || this.admitted.has(socket)) return undefined;
    return this.owners.of(socket).then((uid) => {
      requireSameUser(uid);
      this.admitted.add(socket);
    });
  }

  /** A browser cannot send the token for the dashboard's page, which holds nothing of the app. */
  async admitToShell(request: IncomingMessage, token: string | undefined): Promise<void> {
    if (!token) return this.admit(request, token);
    requireLoopbackHost(request);
    refuseWebPages(request);
  }
}

/** A site that points its own name at 127.0.0.1 is same-origin to itself, and shows only here. */
function requireLoopbackHost({ rawHeaders }: IncomingMessage): void {
  // `headers` would keep only the first of two.
  const host = rawHeaders
    .filter((_, index) => index % 2 === 1 && rawHeaders[index - 1]?.toLowerCase() === 'host')
    .join(', ');
  if (LOOPBACK_HOST.test(host)) return;
  throw refused(
    'bad-host',
    `The Host header is "${clip(host, 100)}".`,
    'Address the harness as localhost, 127.0.0.1 or [::1], with the port.',
  );
}

function refuseWebPages({ method, headers }: IncomingMessage): void {
  const { origin, host, 'sec-fetch-site': site } = headers;
  const isFromOwnOrigin = site === 'same-origin' && (origin === undefined || origin === `http://${host}`);
  const isFromProgram = site === undefined && origin === undefined;
  const isTypedAddress = site === 'none' && origin === undefined && method === 'GET';
  if (isFromOwnOrigin || isFromProgram || isTypedAddress) return;
  throw refused(
    'web-page',
    "The request came from a web page: it has an Origin or Sec-Fetch-Site header. The app's own pages are refused too.",
    'Call from curl or a script, without those headers.',
  );
}

function requireToken({ headers }: IncomingMessage, token: string): void {
  const { createHash, timingSafeEqual } = process.getBuiltinModule('node:crypto');
  const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
  // Node reads a header's bytes as Latin-1. Digests have one length, which timingSafeEqual needs.
  const digest = (bytes: Buffer): Buffer => createHash('sha256').update(bytes).digest();
  if (given && timingSafeEqual(digest(Buffer.from(given, 'latin1')), digest(Buffer.from(token)))) return;
  throw refused(
    'bad-token',
    given ? 'The token is wrong.' : 'This harness was started with a token, and the request has none.',
    byCaller(
      'Add -H "Authorization: Bearer $DEV_HARNESS_TOKEN", with the token that the app was started with.',
      "Give the app's token in DEV_HARNESS_TOKEN, or as connect({ token }).",
      "Set DEV_HARNESS_TOKEN, to the app's token, in this MCP server's environment.",
    ),
  );
}

function requireSameUser(uid: number | undefined): void {
  if (uid === ROOT || (uid !== undefined && uid === process.geteuid?.())) return;
  throw refused(
    'other-user',
    uid === undefined
      ? 'The owner of this connection cannot be told.'
      : `This connection belongs to another user (${uid}).`,
    'Call as the user who runs the app. For another user or a forwarded port, start the app with DEV_HARNESS_TOKEN set and send it as a Bearer token.',
  );
}
