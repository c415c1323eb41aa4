import { createServer, STATUS_CODES, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline, Readable, type Duplex } from 'node:stream';
import { APP_HEADER, APP_ID_HEADER, FIND_PORT, headerSafe, PID_HEADER, STATE_HEADER } from '../apps/identity.js';
import { Deadline } from '../deadline.js';
import { asFailure, conflict, invalid, tooManyRequests } from '../failure.js';
import { MAX_UNANSWERED } from '../limits.js';
import { render } from '../render.js';
import { readBody, refuseDeclaredExcess } from './body.js';
import { dashboardPage, wantsDashboard } from './dashboard.js';
import { Guard } from './guard.js';
import { readIncoming, renderFor, type Incoming } from './incoming.js';
import type { Answer } from './linkedApp.js';
import { retryWithEncodedUrl } from './rawUrl.js';
const KEEP_ALIVE_MS = 60_000;

/** What is behind the guard. */
export interface Backend {
  token: string | undefined;
  /** `appId` is unknown until `run` has started an app. `state` says why the app cannot answer. */
  identity(): { name: string; appId?: string; pid: number; state?: string };
  answer(request: Incoming): Promise<Answer>;
  /** The app's refusal of a request for the dashboard, if it has one. */
  refusalOfShell(request: Incoming): Promise<Answer | undefined>;
}

/** The only way in: it guards each request, reads it, and writes its one answer. */
export class HttpFront {
  private readonly guard = new Guard();
  private readonly unanswered = new Set<ServerResponse>();
  private waiting = 0;
  private onIdle?: () => void;

  constructor(private readonly backend: Backend) {}

  createServer(): Server {
    const respond = (request: IncomingMessage, response: ServerResponse): void =>
      void this.respond(request, response).catch(() => response.destroy());
    // The guard refuses a missing Host, in an envelope.
    const server = createServer({ requireHostHeader: false, keepAliveTimeout: KEEP_ALIVE_MS }, respond);
    // A client that asks before it sends a large body is refused before it has sent it.
    server.on('checkContinue', respond);
    server.on('clientError', (error, socket) => {
      if (!retryWithEncodedUrl(server, error, socket as Socket)) this.refuseMalformed(error, socket);
    });
    // Running out of file descriptors while accepting is reported here.
    return server.on('error', () => {});
  }

  /** Resolves once each request that has arrived whole has had its answer. */
  async drained(): Promise<void> {
    if (this.unanswered.size > 0) await new Promise<void>((resolve) => (this.onIdle = resolve));
  }

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const incoming = readIncoming(request);
    response.on('close', () => {
      this.unanswered.delete(response);
      if (this.unanswered.size === 0) this.onIdle?.();
      if (response.headersSent) return;
      incoming.deadline.hasHungUp = true;
      incoming.deadline.abandon();
      incoming.onHangUp?.();
    });
    try {
      const answer = wantsDashboard(request) ? this.shell(request, incoming) : this.pass(request, response, incoming);
      this.write(response, await answer);
    } catch (error) {
      this.write(response, renderFor(incoming, asFailure(error).reply));
    }
  }

  private async shell(request: IncomingMessage, incoming: Incoming): Promise<Answer> {
    await this.guard.admitToShell(request, this.backend.token);
    return (await this.backend.refusalOfShell(incoming)) ?? dashboardPage();
  }

  private async pass(request: IncomingMessage, response: ServerResponse, incoming: Incoming): Promise<Answer> {
    incoming.admit = () => this.guard.admit(request, (incoming.token = this.backend.token));
    await incoming.admit();
    this.refuseOthersRequest(request);
    if (this.waiting >= MAX_UNANSWERED)
      throw tooManyRequests(`${MAX_UNANSWERED} requests are already waiting for an answer.`);
    refuseDeclaredExcess(request);
    if (request.headers.expect) response.writeContinue();
    this.waiting++;
    try {
      incoming.body = await readBody(request, new Deadline(incoming.forApp.allowedMs));
      if (!response.closed) this.unanswered.add(response);
      return await this.backend.answer(incoming);
    } finally {
      this.waiting--;
    }
  }

  /** A caller that follows one app names it, since another may have taken the port since. */
  private refuseOthersRequest({ headers }: IncomingMessage): void {
    const meant = headers[APP_ID_HEADER.toLowerCase()];
    const { name, appId = meant } = this.backend.identity();
    if (meant === undefined || meant === appId) return;
    throw conflict(
      'other-app',
      `This port now belongs to ${name}, and the request was meant for another app.`,
      FIND_PORT,
    );
  }

  private write(response: ServerResponse, { status, body, type, headers, isLast }: Answer): void {
    const all = this.headersFor(type);
    Object.assign(all, headers, isLast && { Connection: 'close' });
    if (!(body instanceof Readable)) {
      all['Content-Length'] = Buffer.byteLength(body);
      return void response.writeHead(status, all).end(body);
    }
    response.writeHead(status, all);
    if (response.req.method !== 'HEAD') return void pipeline(body, response, () => {});
    body.destroy();
    response.end();
  }

  /** For bytes that Node could not read as a request. */
  private refuseMalformed(error: NodeJS.ErrnoException, socket: Duplex): void {
    if (!socket.writable || !error.code?.startsWith('HPE_')) return void socket.destroy();
    const failure = invalid(
      'bad-request',
      `The request is not valid HTTP (${error.message}).`,
      'Use plain http://, percent-encode spaces and other characters in the URL, and put large data in the body.',
    );
    const { status, body } = render(failure.reply);
    const headers = { ...this.headersFor(), 'Content-Length': Buffer.byteLength(body), Connection: 'close' };
    const lines = Object.entries(headers).map((pair) => pair.join(': '));
    socket.end([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...lines, '', body].join('\r\n'));
  }

  private headersFor(type = 'application/json; charset=utf-8'): Record<string, string | number> {
    const { name, appId, pid, state } = this.backend.identity();
    const headers: Record<string, string | number> = {
      'Content-Type': type,
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
      // A page with webSecurity off could open any reply, even a refusal, and make same-origin requests from inside it.
      'Content-Security-Policy': "sandbox; default-src 'none'; frame-ancestors 'none'",
      [APP_HEADER]: headerSafe(name),
      [PID_HEADER]: pid,
    };
    if (appId) headers[APP_ID_HEADER] = appId;
    if (state) headers[STATE_HEADER] = state;
    return headers;
  }
}
