import { app } from 'electron';
import { advice, TIMEOUT } from '../../shared/advice.js';
import { now } from '../../shared/clock.js';
import { Deadline } from '../../shared/deadline.js';
import { isGlance } from '../../shared/entryPage.js';
import { asFailure, timedOut, type Failure, type Reply } from '../../shared/failure.js';
import type { AppRequest, Body, ReplyHead } from '../../shared/gateway/protocol.js';
import { defaultBytesFor, isBriefFor, render } from '../../shared/render.js';
import { allRoutes } from '../allRoutes.js';
import { degradations } from '../core/degradation.js';
import type { Core } from '../core/feature.js';
import { briefReply } from '../core/routing/envelope.js';
import type { CommonOptions } from '../core/routing/inputs.js';
import { Readers } from '../core/routing/readers.js';
import type { Route, Stream } from '../core/routing/route.js';
import { asText } from './jsonBody.js';
import { refuseOwnWebviews } from './ownWebviews.js';
import { ReplyStreams } from './replyStreams.js';
import { readCommonOptions, readInput } from './requestInput.js';
import { Router } from './router.js';

/** A route answers for its own deadline, with the cause. This only catches one that forgot to. */
const BACKSTOP_MS = 1000;

interface Exchange {
  request: AppRequest & { id: number };
  deadline: Deadline;
  options?: CommonOptions;
  /** Set once the route has begun. */
  running?: Route;
}

/** Takes a request from the gateway to its route, and sees that it gets exactly one answer. */
export class Responder {
  private readonly router = new Router(allRoutes.routes);
  private readonly readers = new Readers(allRoutes.routes);
  private readonly unanswered = new Map<number, Exchange>();
  private readonly streams: ReplyStreams;
  private backstop?: NodeJS.Timeout;
  private previousReplyAt = now();

  constructor(
    private readonly core: Core,
    private readonly needsToken: () => boolean,
  ) {
    this.streams = new ReplyStreams(core.gateway);
    allRoutes.features.forEach(core.get);
  }

  async respond(request: Exchange['request'], body?: Body): Promise<void> {
    const exchange = {
      request,
      deadline: new Deadline(request.allowedMs, Math.max(0, Date.now() - request.receivedAt)),
    };
    this.unanswered.set(request.id, exchange);
    try {
      this.answer(exchange, await this.run(exchange, body as Uint8Array | undefined));
    } catch (error) {
      this.answer(exchange, asFailure(error).reply);
    }
  }

  hangUp(id: number): void {
    this.streams.cut(id);
    const deadline = this.unanswered.get(id)?.deadline;
    if (!deadline) return;
    this.unanswered.delete(id);
    deadline.hangUp();
  }

  answerAll(failure: Failure): void {
    this.streams.endAll();
    for (const exchange of this.unanswered.values()) {
      const { running } = exchange;
      const success = failure.reply.reason === 'app-quit' && running?.replyOnQuit;
      this.answer(exchange, success || failure.with({ mayHaveRun: running !== undefined }).reply, true);
    }
  }

  private run(exchange: Exchange, body?: Uint8Array): Reply | Promise<Reply> {
    const { request, deadline } = exchange;
    refuseOwnWebviews(request, this.core.pages);
    const address = { port: request.port, needsToken: this.needsToken() };
    const match = this.router.match(request.method, request.url, address);
    const options = (exchange.options = readCommonOptions(match));
    const askedBytes = options.maxBytes;
    options.maxBytes ??= defaultBytesFor(request.caller);
    options.brief ??= isBriefFor(request.caller);
    const input = readInput(match, asText(body), request.contentType);
    if (deadline.passed) throw timedOut(`The request used up its ${deadline.ms} ms before it began.`, MORE_TIME, false);

    const { route } = match;
    const { routes } = allRoutes;
    exchange.running = route;
    this.backstop ??= setInterval(() => this.answerOverdue(), BACKSTOP_MS / 4).unref();
    return route.handle(input, {
      ...this.core,
      ...options,
      askedBytes,
      previousReplyAt: this.previousReplyAt,
      isGlance: isGlance(match.query, request.caller, options.brief),
      caller: request.caller,
      address,
      run: request.run,
      route,
      routes,
      input,
      deadline,
    });
  }

  private answerOverdue(): void {
    for (const exchange of this.unanswered.values()) {
      const { running, deadline } = exchange;
      if (!running || !deadline.extendedBy(BACKSTOP_MS).passed) continue;
      this.answer(exchange, timedOut(`There was no answer after ${deadline.ms} ms.`, MORE_TIME, true).reply);
    }
    if (this.unanswered.size > 0) return;
    clearInterval(this.backstop);
    this.backstop = undefined;
  }

  private answer(exchange: Exchange, reply: Reply, isLast?: boolean): void {
    const { request, options, running: route } = exchange;
    if (this.unanswered.get(request.id) !== exchange) return;
    if (reply.ok && route?.answers === 'events') return this.answerWithStream(exchange, reply.data as Stream);
    const reader = this.readers.of(request);
    if (options?.brief && route) reply = briefReply(reply, route, { ...options, reader, appPath: app.getAppPath() });
    // A reply that did not need a lost hook may still be the poorer for it.
    const degraded = route && degradations()?.map(({ feature }) => feature);
    const meta = degraded && { degraded };
    const { body, ...head } = render(reply, { ...options, reader, route, meta, redactor: this.core.redactor });
    exchange.deadline.abandon();
    if (route?.answers !== 'image') this.previousReplyAt = now();
    this.send(request.id, { ...head, isLast }, body);
  }

  private answerWithStream({ request, options }: Exchange, stream: Stream): void {
    const output = this.streams.open(request.id, options?.timeout);
    this.send(request.id, { status: 200, type: 'text/event-stream; charset=utf-8', isStream: true });
    stream(output, request.lastEventId);
  }

  private send(id: number, head: ReplyHead, body?: Body): void {
    this.unanswered.delete(id);
    // An app may name itself at any time.
    this.core.gateway.send({ kind: 'reply', id, name: app.getName(), ...head }, body);
  }
}

const MORE_TIME = advice`Allow more time with ${TIMEOUT}.`;
