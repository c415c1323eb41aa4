import { basename } from 'node:path';
import type { AppRecord } from '../apps/appRecords.js';
import { appIdOf } from '../apps/identity.js';
import { Deadline } from '../deadline.js';
import { appQuit, type Failure } from '../failure.js';
import { LogBuffer } from '../logBuffer.js';
import type { RunIdentity } from '../run/runProtocol.js';
import { Redactor } from '../secrets/redactor.js';
import { HeldPort } from './heldPort.js';
import { HttpFront, type Backend } from './httpFront.js';
import { renderFor, type Incoming } from './incoming.js';
import type { Answer, LinkedApp } from './linkedApp.js';
import type { RunFacts } from './protocol.js';
import { healthWith, logsFrom, mainBlocked } from './standIn.js';

/** Of the logs that a new start of the app is given. It reads them while it starts. */
const MAX_EARLIER_ENTRIES = 2000;
/** For a caller that does not read its answer. */
const DRAIN_MS = 500;

/** What looks after the app from outside. Without one, the gateway is a thread of the app, and ends with it. */
export interface Keeper {
  identity: RunIdentity;
  facts(): RunFacts;
  /** Why there is no app that can answer, other than a blocked one. */
  absence(): { state: string; isFinal: boolean };
  /** `lost` is the app that has gone with a request in hand. */
  explainAbsence(lost?: LinkedApp): Promise<Failure>;
  /** Reads all that the command has written so far. */
  catchUp(): void;
  restart(request: Incoming): Promise<Answer>;
}

/** Holds the port for an app. It passes requests to the app's main thread, and answers them itself while that cannot. */
export class Gateway implements Backend {
  token: string | undefined;
  /** That of `run`. An app's own holds until a later start has none. */
  ownToken?: string;
  /** The last one, which may be gone. */
  app?: LinkedApp;
  readonly redactor = new Redactor();
  readonly logs = new LogBuffer(this.redactor);
  private readonly front = new HttpFront(this);
  readonly held: HeldPort;
  private appId?: string;
  private readonly waiters = new Set<() => void>();

  constructor(private readonly keeper?: Keeper) {
    this.held = new HeldPort(() => this.front.createServer(), keeper?.identity);
  }

  get liveApp(): LinkedApp | undefined {
    return this.app?.isGone ? undefined : this.app;
  }

  /** The live app, once it is known whether its silence means that it is blocked. */
  async settledApp(): Promise<LinkedApp | undefined> {
    while (this.liveApp?.isSilent && !this.liveApp.isBlocked) await this.nextChange();
    return this.liveApp;
  }

  /** Makes this the app that requests go to. */
  adopt(app: LinkedApp): void {
    this.app = app;
    this.appId = appIdOf(app.facts.appPath);
    const { buffer } = this.logs;
    const entries = this.logs
      .matching({}, 0)
      .slice(-MAX_EARLIER_ENTRIES)
      .map(({ json }) => json);
    this.logs.earlierCursor = buffer.cursor;
    app.send({ kind: 'welcome', entries, cursor: buffer.cursor });
    this.held.list(listed(app));
    let appToken: string | undefined;
    app
      .on('change', () => this.announceChange())
      .on('settings', ({ token, redact = {} }) => {
        appToken = token ?? appToken;
        this.token = appToken ?? this.token;
        this.redactor.add(redact);
      })
      .on('secret', ({ secret }) => this.redactor.known.add(secret))
      .on('log', ({ json, skipped }) => {
        if (this.app !== app) return;
        if (skipped > 0) buffer.skip(skipped);
        this.logs.copy(json);
      })
      .on('open', async ({ name, chosenPort, lastPort }) => {
        app.facts.name = name;
        this.token = appToken ?? this.ownToken;
        app.isOpen = true;
        this.announceChange();
        const lines = await this.held.open(listed(app), { chosenPort, lastPort });
        app.send({ kind: 'opened', port: this.held.port, lines });
      })
      .on('close', () => this.close().then(() => app.send({ kind: 'closed' })));
  }

  identity(): ReturnType<Backend['identity']> {
    const { app, liveApp, appId, keeper } = this;
    const state = liveApp?.isOpen ? liveApp.trouble : keeper?.absence().state;
    return {
      name: app?.facts.name ?? basename(process.cwd()),
      appId,
      pid: app?.facts.pid ?? process.pid,
      state: liveApp?.isBlocked ? 'main-blocked' : state,
    };
  }

  answer(request: Incoming): Promise<Answer> {
    if (request.topic !== 'restart') return this.ask(request);
    // Without `run` the app can only refuse, which is not worth waiting for if it is blocked.
    return this.keeper?.restart(request) ?? this.ask({ ...request, deadline: new Deadline(0) });
  }

  async refusalOfShell(request: Incoming): Promise<Answer | undefined> {
    // Only main knows its webviews, and it can open one only while it runs.
    while (this.liveApp && !this.liveApp.canAnswer && !this.liveApp.isBlocked && !request.deadline.passed)
      await this.nextChange(request.deadline);
    const answer = this.app?.canAnswer ? await this.app.forward(request) : undefined;
    return answer?.status === 403 ? answer : undefined;
  }

  /** A request goes to the app at most once, unless all that it does is read the health or the logs. */
  async ask(request: Incoming): Promise<Answer> {
    const { topic, deadline, waitsForApp } = request;
    const onlyReads = topic === 'health' || topic === 'logs';
    if (onlyReads) this.keeper?.catchUp();
    let receiver: LinkedApp | undefined;
    while (!deadline.hasHungUp) {
      const { app, keeper } = this;
      // The app may have given a token while this waited.
      if (this.token && this.token !== request.token) await request.admit?.();
      if (app?.canAnswer) {
        if (topic && keeper) request.forApp.run = keeper.facts();
        const answer = await app.forward(request);
        if (answer && !(answer.isLast && onlyReads && keeper)) return answer;
        if (answer) await this.nextChange(new Deadline(app.isGone ? 0 : DRAIN_MS));
        if (onlyReads) continue;
        receiver = app;
        break;
      }
      request.onHangUp = () => this.announceChange();
      const isThere = app && !app.isGone && (app.isOpen || app.isBlocked);
      const mayCome = isThere || (waitsForApp && keeper?.absence().isFinal === false);
      if (isThere && !app.isBlocked) await this.nextChange();
      else if (mayCome && !deadline.passed) await this.nextChange(deadline);
      else break;
    }
    return this.standIn(request, receiver);
  }

  /** Resolves when the app, or what the keeper knows, may have changed. */
  async nextChange(deadline?: Deadline): Promise<void> {
    let wake = (): void => {};
    const changed = new Promise<void>((resolve) => this.waiters.add((wake = resolve)));
    await (deadline?.wait(changed) ?? changed);
    this.waiters.delete(wake);
  }

  announceChange(): void {
    for (const wake of this.waiters) wake();
  }

  /** Lets the answers that are under way go out first. */
  async close(): Promise<void> {
    this.held.stopAccepting();
    await new Deadline(DRAIN_MS).wait(this.front.drained());
    await this.held.close();
  }

  private async standIn(request: Incoming, receiver: LinkedApp | undefined): Promise<Answer> {
    if (request.deadline.hasHungUp) return { status: 503, body: '' };
    if (request.topic === 'logs') return renderFor(request, logsFrom(this.logs, request));
    const obstacle = (await this.obstacle(receiver)).with({ mayHaveRun: receiver !== undefined });
    if (request.topic !== 'health' || obstacle.reply.reason !== 'main-blocked')
      return renderFor(request, obstacle.reply);
    const known = { ...this.app?.facts, port: request.forApp.port, previous: this.keeper?.facts().previous };
    return renderFor(request, healthWith(obstacle, known, request));
  }

  private async obstacle(receiver: LinkedApp | undefined): Promise<Failure> {
    const { keeper } = this;
    const app = receiver ?? this.app;
    if (app && !app.isGone && (app.isBlocked || app.isOpen)) return mainBlocked(app, keeper !== undefined);
    return keeper?.explainAbsence(receiver) ?? appQuit();
  }
}

const listed = ({ facts: { name, appPath, pid } }: LinkedApp): Omit<AppRecord, 'port'> => ({ name, appPath, pid });
