import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { CALLER_HEADER, type Caller } from '../shared/advice.js';
import { APP_ID_HEADER, appIdOf } from '../shared/apps/identity.js';
import { Deadline } from '../shared/deadline.js';
import { badOption, Failure } from '../shared/failure.js';
import type { RouteSpec } from '../shared/routeSpec.js';
import { isJsonObject, type Json, type JsonObject } from '../shared/values/json.js';
import { ambiguous, appsOfFolder, notRunning } from './chooseApp.js';
import { bodyOf, exchange, lostOr } from './exchange.js';
import { requestFor, type Input } from './routeTable.js';
import { runningApps, type RunningApp } from './runningApps.js';

const RETRY_MS = 100;

export interface Patience {
  /** How long to wait for an app that is not there. Nothing has been sent meanwhile. */
  waitMs: number;
  signal?: AbortSignal;
}

/** A picture is under `data`. */
type Answer = JsonObject | { ok: true; data: Buffer };

export interface ServerEvent {
  event: string;
  data: Json;
}

/** The way to one app, and never to a second. Without a port, it follows that app to whichever port it restarts on. */
export class Connection {
  private app?: RunningApp;
  /** From the first reply on. */
  private appId?: string;
  private readonly givenPort?: number;
  private readonly folder = process.cwd();
  private readonly token?: string;

  constructor(
    private readonly caller: Caller,
    port: number | string | undefined,
    token = process.env.DEV_HARNESS_TOKEN,
  ) {
    this.givenPort = portFrom(port) ?? portFrom(process.env.DEV_HARNESS_PORT?.trim() || undefined);
    this.token = token?.trim() || undefined;
  }

  /** The app, if it was taken for being the only one. */
  get stranger(): RunningApp | undefined {
    return this.app && appsOfFolder([this.app], this.folder).length === 0 ? this.app : undefined;
  }

  get port(): number | undefined {
    return this.givenPort ?? this.app?.port;
  }

  /** An app that was taken for being the only one gives way to the folder's own. */
  async preferOwnApp(): Promise<void> {
    if (!this.stranger) return;
    if (appsOfFolder(await runningApps(), this.folder).length > 0) this.app = this.appId = undefined;
  }

  /** The reply as it came, a failure too. */
  async ask(route: RouteSpec, input: Input, patience: Patience): Promise<Answer> {
    if (route.name !== 'health') return this.askWhenStarted(route, input, patience);
    // It changes nothing, and is the way to wait for a restart. So if the app ends under it, the next one is asked.
    const deadline = new Deadline(Math.max(patience.waitMs, Number(input.wait) || 0));
    let last: Answer | undefined;
    for (; ; await delay(RETRY_MS, undefined, { signal: patience.signal })) {
      const waitMs = deadline.remaining;
      const rest =
        Number(input.wait) > 0 ? { ...input, wait: Math.min(Number(input.wait), Math.ceil(waitMs) + 1) } : input;
      try {
        const answer = await this.askWhenStarted(route, rest, { ...patience, waitMs });
        const { reason, data } = answer as JsonObject;
        const runEnds = isJsonObject(data) && data.runEnds;
        if ((reason !== 'app-quit' && !runEnds) || deadline.passed) return answer;
        if (runEnds) last = answer;
      } catch (error) {
        // How the app ended says more than that none is running.
        if (last && error instanceof Failure && error.reply.reason === 'not-running') return last;
        if (!(error instanceof Failure && error.reply.reason === 'app-quit') || deadline.passed) throw error;
      }
    }
  }

  /** `run` says at once that the app is between two starts, and a caller with patience waits for the next. */
  private async askWhenStarted(route: RouteSpec, input: Input, patience: Patience): Promise<Answer> {
    const deadline = new Deadline(patience.waitMs);
    for (; ; await delay(RETRY_MS, undefined, { signal: patience.signal })) {
      const answer = await this.askOnce(route, input, { ...patience, waitMs: deadline.remaining });
      const { reason, mayHaveRun, data } = answer as JsonObject;
      const isAway = (reason === 'app-starting' || reason === 'app-exited') && route.name !== 'restart' && !input.wait;
      // A `run` that has outlasted its command starts nothing until it is asked to.
      const staysAway = isAway && isJsonObject(data) && data.command && !data.runEnds;
      if (!isAway || staysAway || mayHaveRun || deadline.passed) return answer;
    }
  }

  private async askOnce(route: RouteSpec, input: Input, patience: Patience): Promise<Answer> {
    const response = await this.open(route, input, patience);
    const body = await bodyOf(response);
    if (response.headers['content-type'] === 'image/png') return { ok: true, data: body };
    const reply = JSON.parse(body.toString()) as JsonObject;
    return 'ok' in reply ? reply : { ok: true, data: reply };
  }

  /** Resolves once the app is sending. A refusal comes as one event of the name `failure`. */
  async listen(route: RouteSpec, input: Input, patience: Patience): Promise<AsyncGenerator<ServerEvent>> {
    return eventsIn((await this.open(route, input, patience)).on('error', () => {}));
  }

  private async open(route: RouteSpec, input: Input, { waitMs, signal }: Patience): Promise<IncomingMessage> {
    const request = requestFor(route, input);
    const deadline = new Deadline(waitMs);
    for (let isFirst = true; ; isFirst = false) {
      if (!this.givenPort && !(isFirst && this.app)) await this.findApp();
      const headers = this.headers();
      const response = this.port ? await exchange(this.port, request, headers, signal) : undefined;
      const answeredBy = response?.headers[APP_ID_HEADER.toLowerCase()] as string | undefined;
      this.appId ??= answeredBy;
      // Before its first app, `run` does not know which that will be.
      if (response && (answeredBy ?? this.appId) === this.appId) return response;
      response?.resume();
      if (isFirst) continue;
      if (deadline.passed) throw notRunning(this.whatIsMissing(), await runningApps());
      await delay(RETRY_MS, undefined, { signal });
    }
  }

  private headers(): Record<string, string> {
    return {
      [CALLER_HEADER]: this.caller,
      // Each MCP server has one reader, who gets each tip once.
      'User-Agent': `electron-dev-harness (pid ${process.pid})`,
      // Node writes a header's characters as Latin-1.
      ...(this.token && { Authorization: `Bearer ${Buffer.from(this.token).toString('latin1')}` }),
      ...(this.appId && { [APP_ID_HEADER]: this.appId }),
    };
  }

  private async findApp(): Promise<void> {
    const { app, folder } = this;
    const all = await runningApps();
    const own = app
      ? all.filter(({ appPath, port }) => (this.appId ? appPath === app.appPath : port === app.port))
      : appsOfFolder(all, folder);
    const candidates = app || own.length > 0 ? own : all;
    if (candidates.some(({ port }) => port === app?.port)) return;
    if (candidates.length > 1) throw ambiguous(candidates, folder);
    this.app = candidates[0] ?? app;
    if (this.app?.state !== 'app-starting') this.appId = this.app && appIdOf(this.app.appPath);
  }

  private whatIsMissing(): string {
    if (this.givenPort && this.appId) return `The app that was on port ${this.givenPort} is no longer running there`;
    if (this.givenPort) return `No app is running on port ${this.givenPort}`;
    return this.app ? `${this.app.name} (${this.app.appPath}) is no longer running` : 'No app is running';
  }
}

/** 0 lets an app take any port, so it names none. */
function portFrom(given: number | string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d{1,5}$/.test(String(given).trim()) && Number(given) < 65_536) return Number(given) || undefined;
  throw badOption(`${JSON.stringify(given)} is not a port.`, 'Give a whole number up to 65535, such as 3010.');
}

async function* eventsIn(response: IncomingMessage): AsyncGenerator<ServerEvent> {
  try {
    let event = '';
    for await (const line of createInterface({ input: response })) {
      if (response.statusCode !== 200) yield { event: 'failure', data: JSON.parse(line) as Json };
      else if (line.startsWith('event: ')) event = line.slice('event: '.length);
      else if (line.startsWith('data: ')) yield { event, data: JSON.parse(line.slice('data: '.length)) as Json };
    }
  } catch (error) {
    throw lostOr(error);
  } finally {
    response.destroy();
  }
}
