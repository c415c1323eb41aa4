import { AsyncLocalStorage } from 'node:async_hooks';
import { now } from '../../../shared/clock.js';
import type { Deadline } from '../../../shared/deadline.js';
import type { StoredLog } from '../../features/logs/logBuffer.js';
import type { IpcCall } from '../ipc/ipcCall.js';
import type { IpcTap } from '../ipc/ipcTap.js';
import { RequestScope } from './requestScope.js';
import { Navigations } from '../../features/dialogs/navigations.js';

/** A handler's timers and promises go on after the reply. Later than this, what they do is the app's own doing. */
const AFTERMATH_MS = 10_000;
/** The same for a handler that has not returned. */
const PENDING_AFTERMATH_MS = 10 * 60_000;
const SWEEP_EVERY_MS = 1000;
const MAX_LINGERING = 5000;

function isLive({ answeredAt = Infinity, pending, isDisowned }: RequestScope): boolean {
  return !isDisowned && now() - answeredAt <= (pending > 0 ? PENDING_AFTERMATH_MS : AFTERMATH_MS);
}

/**
 * How code is tied to a request, from weak to strong. It is `suspected` if a page set it off while the request waited for
 * that page, and `adopted` if the request is an action too. Only what is `traced` has no guess by time in its chain.
 */
const TIES = ['suspected', 'adopted', 'traced'] as const;
export type Tie = (typeof TIES)[number];

interface Context {
  scope: RequestScope;
  tie: Tie;
}

/**
 * Tells which request the running code is working for. In the main process that is the async context. A page's preload
 * sends a request id when the page starts on a request's work and when it stops, in line with the page's own messages.
 */
export class Requests {
  readonly visits = new Navigations();
  /** The request that is closing or reloading a page. */
  unloaderOf?: (window: number) => RequestScope | undefined;
  private readonly storage = new AsyncLocalStorage<Context | undefined>();
  private readonly underWay = new Map<string, RequestScope>();
  /** Those that are answered, and whose request id a page may still send. */
  private readonly lingering = new Map<string, RequestScope>();
  private lastAnsweredAt = -Infinity;
  private readonly markedWindows = new Map<number, RequestScope>();
  /** The request that a page's next invoke is for, if that is on this channel. */
  private readonly nextInvokes = new Map<number, { scope: RequestScope; channel: string }>();
  private readonly suspicious = new Set<RequestScope>();
  /** An error leaves its context on its way out of `run`. */
  private escaped?: Context & { error: unknown };
  private sweeper?: NodeJS.Timeout;

  constructor(private readonly tap: IpcTap) {
    tap.on('fromPreload', (window, message) => {
      if (message.kind === 'invoking') this.expectInvoke(window, message.requestId, message.channel);
      if (message.kind === 'leaving')
        this.visits.expect(this.byId(message.requestId), String(message.url), message.isDownload);
      if (message.kind === 'working' || message.kind === 'hello')
        this.setMark(window, 'requestId' in message ? message.requestId : '');
    });
    tap.on('unhandled', (call) => call.scope && (call.scope.unhandled ??= call));
    tap.on('unclonable', (call) => call.scope?.onStranded?.(call));
  }

  /** The request that the running code has at least this tie to. */
  current(need: Tie): RequestScope | undefined {
    const context = this.context();
    return context && TIES.indexOf(context.tie) >= TIES.indexOf(need) ? context.scope : undefined;
  }

  /** The request that this page is working for at the moment, if any. */
  markedIn(window: number): RequestScope | undefined {
    const scope = this.markedWindows.get(window);
    return scope?.isDisowned ? undefined : scope;
  }

  /** The request that the page has said this message is for, if any. */
  takeMarkOf({ type, channel, window }: Pick<IpcCall, 'type' | 'channel' | 'window'>): RequestScope | undefined {
    const next = this.nextInvokes.get(window);
    if (type !== 'invoke' || next?.channel !== channel) return this.markedIn(window);
    this.nextInvokes.delete(window);
    return next.scope;
  }

  /** A page is about to be told of it. */
  expectBack(scope: RequestScope): void {
    scope.mayRecur = scope.hasPushed = true;
    if (scope.answeredAt !== undefined) this.linger(scope);
  }

  suspectedIn(window: number): RequestScope | undefined {
    return this.suspicious
      .values()
      .find(
        ({ suspectsIn, hasHadTurn, pending, action, isDisowned }) =>
          suspectsIn === window && !isDisowned && (action || (hasHadTurn && !pending)),
      );
  }

  /** A timer in a page loses the request id. Until the request is answered, what that page does may still be for it. */
  suspect(scope: RequestScope, window: number): void {
    scope.suspectsIn = window;
    this.suspicious.add(scope);
  }

  run<Result>(scope: RequestScope | undefined, work: () => Result, tie: Tie = 'traced'): Result {
    // A context of one that has expired would turn the storage on again, for good.
    if (!scope || !this.sweeper || !isLive(scope)) return work();
    try {
      return this.storage.run({ scope, tie }, work);
    } catch (error) {
      this.escaped = { error, scope, tie };
      throw error;
    }
  }

  /** The request whose work has thrown this, which nothing has caught. */
  throwerOf(error: unknown): Context | undefined {
    const { escaped } = this;
    this.escaped = undefined;
    return escaped && escaped.error === error ? escaped : this.context();
  }

  /** Makes the call one of this request's. */
  adopt(scope: RequestScope, call: IpcCall, tie?: Tie): void {
    call.scope = scope;
    call.within = (work) => this.run(scope, work, tie);
    call.onEnd = () => scope.pending--;
    scope.pending++;
    scope.keep(scope.calls, call);
  }

  async during<Result>(deadline: Deadline, work: (scope: RequestScope) => Promise<Result>): Promise<Result> {
    const scope = this.open(deadline);
    try {
      return await work(scope);
    } finally {
      this.close(scope);
    }
  }

  open(deadline: Deadline): RequestScope {
    const scope = new RequestScope(deadline);
    this.underWay.set(scope.id, scope);
    this.tap.requests = this;
    this.sweeper ??= setInterval(() => this.sweep(), SWEEP_EVERY_MS).unref();
    return scope;
  }

  close(scope: RequestScope): void {
    this.underWay.delete(scope.id);
    this.suspicious.delete(scope);
    scope.close();
    this.lastAnsweredAt = now();
    if (scope.mayRecur || scope.pending > 0) this.linger(scope);
  }

  /** For the tap, before a handler runs. */
  attribute(call: IpcCall): void {
    const marked = this.takeMarkOf(call);
    if (marked) return this.adopt(marked, call);
    const unloader = this.unloaderOf?.(call.window);
    if (unloader) return void (call.within = (work) => this.run(unloader, work));
    const suspected = this.suspicious.size > 0 ? this.suspectedIn(call.window) : undefined;
    if (!suspected) return;
    // A page often answers input after a timer. But the call may also be one that another request is waiting for.
    const { action } = suspected;
    if (action && !action.polled.has(call.channel) && !this.tap.claim) return this.adopt(suspected, call, 'adopted');
    call.within = (work) => this.run(suspected, work, 'suspected');
    suspected.keep(suspected.suspects, call);
  }

  /** A page's logs come by another way than its marks, so they go only to code that was sent to that page, by their time. */
  noteLog({ source, window, json }: StoredLog): void {
    if (source === 'main') return this.current('adopted')?.effects?.addLog(json);
    for (const { effects } of this.suspicious) if (effects && effects.pageLogsFrom === window) effects.addLog(json);
  }

  private context(): Context | undefined {
    const context = this.sweeper && this.storage.getStore();
    return context && isLive(context.scope) ? context : undefined;
  }

  private expectInvoke(window: number, requestId: string, channel: string): void {
    const scope = this.byId(requestId);
    if (!scope) return void this.nextInvokes.delete(window);
    scope.hasHadTurn = true;
    this.nextInvokes.set(window, { scope, channel });
  }

  private setMark(window: number, requestId: string): void {
    this.nextInvokes.delete(window);
    const ended = this.markedWindows.get(window);
    if (ended) ended.hasHadTurn = true;
    const scope = this.byId(requestId);
    if (scope) this.markedWindows.set(window, scope);
    else this.markedWindows.delete(window);
  }

  byId(requestId: string): RequestScope | undefined {
    return this.underWay.get(requestId) ?? this.lingering.get(requestId);
  }

  private linger(scope: RequestScope): void {
    const { lingering } = this;
    if (lingering.set(scope.id, scope).size <= MAX_LINGERING) return;
    for (const requestId of lingering
      .keys()
      .take(MAX_LINGERING / 5)
      .toArray())
      lingering.delete(requestId);
  }

  private sweep(): void {
    for (const scope of this.lingering.values()) if (!isLive(scope)) this.lingering.delete(scope.id);
    for (const [window, scope] of this.markedWindows) if (!isLive(scope)) this.markedWindows.delete(window);
    for (const [window, { scope }] of this.nextInvokes) if (!isLive(scope)) this.nextInvokes.delete(window);
    if (this.underWay.size > 0 || this.lingering.size > 0 || now() - this.lastAnsweredAt <= AFTERMATH_MS) return;
    // Before Node 24, following the context slows every promise in the process.
    this.storage.disable();
    this.escaped = undefined;
    this.tap.requests = undefined;
    clearInterval(this.sweeper);
    this.sweeper = undefined;
  }
}
