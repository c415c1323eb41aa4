import { app } from 'electron';
import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { advice, CALLER_HEADER, CALLERS, mention, TIMEOUT } from '../../shared/advice.js';
import { APP_HEADER, APP_ID_HEADER, appIdOf, FIND_PORT, headerSafe, PID_HEADER } from '../../shared/apps/identity.js';
import { Deadline } from '../../shared/deadline.js';
import { asFailure, conflict, invalid, notReady, overLimit, timedOut } from '../../shared/failure.js';
import type { Failure, Reply } from '../../shared/failure.js';
import { DEFAULT_TIMEOUT_MS, MAX_STREAMS, MAX_UNANSWERED } from '../../shared/limits.js';
import { allRoutes } from '../allRoutes.js';
import type { Core } from '../core/feature.js';
import type { CommonOptions } from '../core/routing/inputs.js';
import type { Route, Stream } from '../core/routing/route.js';
import { readBody, refuseDeclaredExcess } from './body.js';
import { dashboardPage, wantsDashboard } from './dashboard.js';
import { Guard, refuseOwnWebviews } from './guard.js';
import { render, type Rendered } from './reply.js';
import { readCommonOptions, readInput } from './requestInput.js';
import { Router } from './router.js';

/** A route answers for its own deadline, with the cause. This only catches one that forgot to. */
const BACKSTOP_MS = 1000;

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  deadline: Deadline;
  options?: CommonOptions;
  /** Set once the route has begun. */
  running?: Route;
}

/** Takes a request from the socket to its route, and sees that it gets exactly one answer. */
export class Responder {
  private readonly router = new Router(allRoutes.routes);
  private readonly guard = new Guard();
  private readonly unanswered = new Set<Exchange>();
  private readonly streams = new Set<ServerResponse>();
  private backstop?: NodeJS.Timeout;
  private named?: { name: string; headers: Record<string, string | number> };
  private readonly appId = appIdOf(app.getAppPath());

  constructor(
    private readonly core: Core,
    private readonly token: () => string | undefined,
  ) {
    allRoutes.features.forEach(core.get);
  }

  async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const exchange: Exchange = { request, response, deadline: new Deadline(DEFAULT_TIMEOUT_MS) };
    response.on('close', () => {
      this.unanswered.delete(exchange);
      exchange.deadline.hasHungUp = !response.headersSent;
      exchange.deadline.abandon();
    });
    try {
      refuseOwnWebviews(request, this.core.pages);
      if (!wantsDashboard(request)) return this.answer(exchange, await this.run(exchange));
      await this.guard.admitToShell(request, this.token());
      this.write(exchange, dashboardPage());
    } catch (error) {
      this.answer(exchange, asFailure(error).reply);
    }
  }

  /** Writes at once, since the process may end before the next tick. */
  answerAll(detail: string, isQuitting: boolean): void {
    for (const stream of this.streams) stream.end();
    const recovery = advice`Start the app again, and wait for it with ${mention('GET /health', { wait: 30000 })}.`;
    for (const exchange of this.unanswered) {
      const { running, response } = exchange;
      // Or the caller would send its next request to a server that is ending.
      response.setHeader('Connection', 'close');
      const reason = isQuitting ? 'app-quit' : 'server-closed';
      const failure = notReady(reason, detail, recovery, { mayHaveRun: running !== undefined });
      this.answer(exchange, (isQuitting && running?.replyOnQuit) || failure.reply);
    }
  }

  /** For bytes that Node could not read as a request. */
  refuseMalformed(error: NodeJS.ErrnoException, socket: Duplex): void {
    if (!socket.writable || !error.code?.startsWith('HPE_')) return void socket.destroy();
    const failure = invalid(
      'bad-request',
      `The request is not valid HTTP (${error.message}).`,
      'Use plain http://, percent-encode spaces and other characters in the URL, and put large data in the body.',
    );
    const { status, body } = render(failure.reply);
    const headers = Object.entries({ ...this.headersFor(body), Connection: 'close' }).map((pair) => pair.join(': '));
    socket.end([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...headers, '', body].join('\r\n'));
  }

  private async run(exchange: Exchange): Promise<Reply> {
    const { request, response, deadline } = exchange;
    const token = this.token();
    const address = { port: request.socket.localPort ?? 0, needsToken: Boolean(token) };
    await this.guard.admit(request, token);
    this.refuseOthersRequest(request);
    if (this.unanswered.size >= MAX_UNANSWERED)
      throw tooManyRequests(`${MAX_UNANSWERED} requests are already waiting for an answer.`);
    if (!deadline.passed) this.unanswered.add(exchange);

    const match = this.router.match(request.method ?? '', request.url ?? '', address);
    const options = (exchange.options = readCommonOptions(match));
    deadline.ms = options.timeout ?? deadline.ms;
    refuseDeclaredExcess(request);
    if (request.headers.expect) response.writeContinue();
    const input = readInput(match, await readBody(request, deadline), request.headers['content-type']);
    if (deadline.passed) throw timedOut(`The request used up its ${deadline.ms} ms before it began.`, MORE_TIME, false);

    const { route } = match;
    exchange.running = route;
    this.backstop ??= setInterval(() => this.answerOverdue(), BACKSTOP_MS / 4).unref();
    return route.handle(input, { ...this.core, ...options, address, route, routes: allRoutes.routes, input, deadline });
  }

  private answerOverdue(): void {
    for (const exchange of this.unanswered) {
      const { running, deadline } = exchange;
      if (!running || !deadline.extendedBy(BACKSTOP_MS).passed) continue;
      this.answer(exchange, timedOut(`There was no answer after ${deadline.ms} ms.`, MORE_TIME, true).reply);
    }
    if (this.unanswered.size > 0) return;
    clearInterval(this.backstop);
    this.backstop = undefined;
  }

  /** A caller that follows one app names it, since another may have taken the port since. */
  private refuseOthersRequest({ headers }: IncomingMessage): void {
    if ((headers[APP_ID_HEADER.toLowerCase()] ?? this.appId) === this.appId) return;
    throw conflict(
      'other-app',
      `This port now belongs to ${app.getName()}, and the request was meant for another app.`,
      FIND_PORT,
    );
  }

  private answer(exchange: Exchange, reply: Reply): void {
    const { request, response, options, running } = exchange;
    if (response.headersSent) return;
    if (reply.ok && running?.answers === 'events') return this.answerWithStream(exchange, reply.data as Stream);
    const caller = CALLERS.find((name) => name === request.headers[CALLER_HEADER.toLowerCase()]);
    const reader = caller && { caller, routes: allRoutes.routes };
    this.write(exchange, render(reply, { ...options, reader, route: running, redactor: this.core.redactor }));
  }

  private write(exchange: Exchange, { status, body, type, headers }: Rendered): void {
    if (exchange.response.headersSent) return;
    this.unanswered.delete(exchange);
    exchange.deadline.abandon();
    exchange.response.writeHead(status, Object.assign(this.headersFor(body, type), headers)).end(body);
  }

  private answerWithStream(exchange: Exchange, stream: Stream): void {
    const { request, response, options } = exchange;
    if (this.streams.size >= MAX_STREAMS) throw tooManyRequests(`${MAX_STREAMS} event streams are already open.`);
    this.unanswered.delete(exchange);
    response.writeHead(200, { 'Content-Type': 'text/event-stream; charset=utf-8', ...this.commonHeaders() });
    if (request.method === 'HEAD' || response.destroyed) return void response.end();
    const timer = options?.timeout ? setTimeout(() => response.end(), options.timeout) : undefined;
    this.streams.add(response);
    response.once('close', () => {
      this.streams.delete(response);
      clearTimeout(timer);
    });
    stream(response, request.headersDistinct['last-event-id']?.[0]);
  }

  private headersFor(body: string | Buffer, type = 'application/json; charset=utf-8'): Record<string, string | number> {
    return { 'Content-Type': type, 'Content-Length': Buffer.byteLength(body), ...this.commonHeaders() };
  }

  /** An app may name itself at any time. */
  private commonHeaders(): Record<string, string | number> {
    const name = app.getName();
    if (this.named?.name === name) return this.named.headers;
    const headers = {
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
      // A page with webSecurity off could open any reply, even a refusal, and make same-origin requests from inside it.
      'Content-Security-Policy': "sandbox; default-src 'none'; frame-ancestors 'none'",
      [APP_HEADER]: headerSafe(name),
      [APP_ID_HEADER]: this.appId,
      [PID_HEADER]: process.pid,
    };
    this.named = { name, headers };
    return headers;
  }
}

const MORE_TIME = advice`Allow more time with ${TIMEOUT}.`;

function tooManyRequests(detail: string): Failure {
  return overLimit('too-many-requests', detail, 'Wait for them or hang up on them, and send fewer at once.');
}
