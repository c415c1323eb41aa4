// One request to one port.
import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import { finished } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { APP_HEADER, FIND_PORT } from '../shared/apps/identity.js';
import { conflict, failed, notReady, type Failure } from '../shared/failure.js';
import { DEFAULT_TIMEOUT_MS } from '../shared/limits.js';
import type { HttpRequest } from './routeTable.js';

/** The harness answers by its deadline, unless its whole process has been stopped. */
const GRACE_MS = 5000;

/** On Linux each new connection pays for the user check. An idle one does not keep the script alive. */
const agent = new Agent({ keepAlive: true, timeout: 30_000 });

/** Resolves with the reply's head, or with nothing if nobody listens. */
export async function exchange(
  port: number,
  { method, path, body, allowedMs = DEFAULT_TIMEOUT_MS }: HttpRequest,
  headers: Record<string, string>,
  signal?: AbortSignal,
): Promise<IncomingMessage | undefined> {
  // The app may have closed the kept connection while this process was busy, and only a turn of the loop tells.
  await nextTurn().then(() => nextTurn());
  const sending = request({ host: '127.0.0.1', port, method, path, headers, agent, signal });
  const timer = setTimeout(() => sending.destroy(blocked(allowedMs)), allowedMs + GRACE_MS);
  try {
    // Beside a string, Node would write the headers as UTF-8 too.
    const [response] = (await once(sending.end(body && Buffer.from(body)), 'response')) as [IncomingMessage];
    if (response.headers[APP_HEADER.toLowerCase()] !== undefined) return response;
    response.destroy();
    throw otherProgram(port);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code === 'ECONNREFUSED') return undefined;
    throw code.startsWith('HPE_') ? otherProgram(port) : lostOr(error);
  } finally {
    clearTimeout(timer);
    sending.on('error', () => {});
  }
}

/** `buffer` of `node:stream/consumers` goes through a Blob, which takes as long as the rest of the client's work. */
export function bodyOf(response: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  response.on('data', (chunk: Buffer) => chunks.push(chunk));
  return new Promise((resolve, reject) => {
    finished(response, (error) => (error ? reject(lostOr(error)) : resolve(Buffer.concat(chunks))));
  });
}

export function lostOr(error: unknown): unknown {
  if (!/^(?:ECONNRESET|EPIPE)$/.test((error as NodeJS.ErrnoException).code ?? '')) return error;
  return notReady(
    'app-quit',
    'The app ended before it had answered.',
    'Once it is running again, check whether the work took effect.',
    { mayHaveRun: true },
  );
}

const blocked = (ms: number): Failure =>
  failed(
    'timeout',
    `The app has not answered, well after ${ms} ms. Its whole process is stopped or starved.`,
    'Look for a native debugger or a suspended job, and otherwise start the app again.',
    { mayHaveRun: true },
  );

const otherProgram = (port: number): Failure =>
  conflict('other-app', `What listens on port ${port} is not the harness.`, FIND_PORT);
