import { app } from 'electron';
import { once } from 'node:events';
import { messageOf } from '../../ipc/envelope.js';
import { advice, mention, WAIT } from '../../shared/advice.js';
import { now } from '../../shared/clock.js';
import { appQuit, notReady } from '../../shared/failure.js';
import type { PortOrder, RunLink } from '../../shared/gateway/protocol.js';
import { onExit } from '../../shared/onExit.js';
import type { Say } from '../../shared/printLine.js';
import type { RedactOptions } from '../../shared/settings.js';
import { appFacts } from '../core/appFacts.js';
import { guardEarlyExit } from '../core/earlyExit.js';
import type { Core } from '../core/feature.js';
import type { GatewayLine } from '../core/gatewayLine.js';
import { makeRoomForListeners, watchCalls } from '../core/listeners.js';
import { startGatewayThread, type GatewayThread } from './gatewayThread.js';
import type { Responder } from './responder.js';
import { showVitalSigns } from './vitalSigns.js';

/** After the app has started, and before a rebuild or an install can take the files away. */
const LOAD_ROUTES_AFTER_MS = 3000;

const AFTER_QUIT_UNDER_RUN = advice`If something starts it again, wait with ${WAIT}. Otherwise use ${mention('POST /control/restart')}.`;

/** The app's side of the server. Its gateway is that of `run` while it has one, and otherwise a thread of its own. */
export class HarnessServer {
  port?: number;
  private readonly line: GatewayLine;
  private responder?: Responder;
  private loading?: Promise<Responder>;
  private thread?: GatewayThread;
  private token?: string;
  private readonly redactions: RedactOptions[] = [];
  /** While the server is meant to be open. */
  private order?: PortOrder;
  private readonly opening: ((port: number | undefined) => void)[] = [];
  private hasLeft = false;

  constructor(
    private readonly core: Core,
    private readonly say: Say,
  ) {
    const line = (this.line = core.gateway);
    showVitalSigns(core);
    core.settings.on('given', ({ token, redact }) => {
      this.token = token ?? this.token;
      if (redact) this.redactions.push(redact);
      line.send({ kind: 'settings', token, redact });
    });
    line
      .on('linked', () => {
        line.send({ kind: 'settings', token: this.token });
        for (const redact of this.redactions) line.send({ kind: 'settings', redact });
      })
      .on('opened', ({ port, lines }) => {
        for (const [level, text] of lines) say(level, text);
        this.port = port;
        if (port === undefined) this.order = undefined;
        this.opening.shift()?.(port);
      })
      .on('request', (request, body) =>
        this.withResponder(request.id, (responder, loadingMs) => {
          request.receivedAt += loadingMs;
          void responder.respond(request, body);
        }),
      )
      .on('hangUp', ({ id }) => this.withResponder(id, (responder) => responder.hangUp(id)));
    guardEarlyExit();
    makeRoomForListeners(app, 1);
    app.on('quit', (_event, code) => this.leave(code));
    onExit((code) => this.leave(code));
    // Before `ready`, neither of those comes.
    watchCalls(app, 'exit', { before: (_app, [code = 0]) => app.isReady() || this.leave(Number(code)) });
  }

  /** `mayGoOn` is asked when that `run` is lost. */
  useRun(link: RunLink, mayGoOn: () => boolean): void {
    this.line.use(link, appFacts(this.core), link.notesFile);
    this.line.once('alone', link.close);
    watchCalls(app, 'relaunch', { after: () => this.line.send({ kind: 'relaunching' }) });
    this.line.once('unlinked', () => {
      this.responder?.answerAll(appQuit());
      if (this.order && !this.hasLeft && mayGoOn())
        this.sendOrder({ ...this.order, lastPort: this.port ?? this.order.lastPort });
    });
  }

  /** Resolves with the port, or with nothing if there is none to be had. */
  open(order: PortOrder): Promise<number | undefined> {
    setTimeout(() => this.load().catch(() => {}), LOAD_ROUTES_AFTER_MS).unref();
    this.sendOrder((this.order = order));
    return new Promise((resolve) => this.opening.push(resolve));
  }

  async close(): Promise<void> {
    this.order = this.port = undefined;
    const detail = 'The app closed the harness before it answered.';
    this.responder?.answerAll(appQuit().with({ reason: 'server-closed', detail }));
    this.line.send({ kind: 'close' });
    if (this.line.isLinked) await Promise.race([once(this.line, 'closed'), once(this.line, 'unlinked')]);
  }

  private sendOrder(order: PortOrder): void {
    if (!this.line.isLinked) {
      this.thread = startGatewayThread((error) => {
        this.say('warn', `The server has stopped: ${messageOf(error)}`);
        for (const resolve of this.opening.splice(0)) resolve(undefined);
      });
      this.line.use(this.thread.link, appFacts(this.core));
    }
    this.line.send({ kind: 'open', name: app.getName(), ...order });
  }

  /** Writes at once, since the process may end before the next tick. */
  private leave(code: number): void {
    if (this.hasLeft) return;
    this.hasLeft = true;
    const recovery = this.line.isRun ? AFTER_QUIT_UNDER_RUN : appQuit().reply.recovery;
    this.responder?.answerAll(
      appQuit().with({ detail: `The app quit before it answered, with code ${code}.`, recovery }),
    );
    this.line.send({ kind: 'leaving', code });
    if (this.port !== undefined && this.line.isLinked) this.thread?.waitForFlush();
  }

  // The routes and zod are most of what there is to load, and the app's first window should not wait for them. Nor
  // may the start: in a bundle, they can depend on the very file that awaits it.
  private load(): Promise<Responder> {
    return (this.loading ??= import('./responder.js').then(
      ({ Responder }) => (this.responder = new Responder(this.core, () => this.token !== undefined)),
    )).catch((error: unknown) => {
      this.loading = undefined;
      throw error;
    });
  }

  private withResponder(id: number, use: (responder: Responder, loadingMs: number) => void): void {
    if (this.responder) return use(this.responder, 0);
    const startedAt = now();
    this.load().then(
      (loaded) => use(loaded, now() - startedAt),
      (error: unknown) => {
        this.say('warn', `The routes could not be loaded: ${messageOf(error)}`);
        const failure = notReady(
          'internal',
          "The harness could not load its routes. The app's output says why.",
          'Run npm install, and restart the app.',
        );
        this.line.send({ kind: 'reply', id, name: app.getName(), status: 503 }, `${JSON.stringify(failure.reply)}\n`);
      },
    );
  }
}
