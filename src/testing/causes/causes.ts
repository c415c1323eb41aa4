import { AsyncLocalStorage } from 'node:async_hooks';
import { now } from '../clock.js';
import type { Deadline } from '../deadline.js';
import type { StoredLog } from '../logs/logBuffer.js';
import type { IpcCall } from '../traffic/ipcCall.js';
import type { Recorder } from '../traffic/recorder.js';
import { Cause } from './cause.js';
import { Visits } from './visits.js';

/** A handler's timers and promises go on after the reply. Later than this, what they do is the app's own doing. */
const AFTERMATH_MS = 10_000;
/** The same for a handler that has not returned. */
const PENDING_AFTERMATH_MS = 10 * 60_000;
const SWEEP_EVERY_MS = 1000;
const MAX_LINGERING = 5000;

function isLive({ answeredAt = Infinity, pending, isDisowned }: Cause): boolean {
  return !isDisowned && now() - answeredAt <= (pending > 0 ? PENDING_AFTERMATH_MS : AFTERMATH_MS);
}

/**
 * How code is tied to a request, from weak to strong. It is `suspected` if a page set it off while the request waited for
 * that page, and `adopted` if the request is an action too. Only what is `traced` has no guess by time in its chain.
 */
const TIES = ['suspected', 'adopted', 'traced'] as const;
export type Tie = (typeof TIES)[number];

interface Context {
  cause: Cause;
  tie: Tie;
}

/**
 * Tells which request the running code is working for. In the main process that is the async context. A page's preload
 * sends a mark when the page starts on a request's work and when it stops, in line with the page's own messages.
 */
export class Causes {
  readonly visits = new Visits();
  /** The request that is closing or reloading a page. */
  unloaderOf?: (window: number) => Cause | undefined;
  private readonly storage = new AsyncLocalStorage<Context | undefined>();
  private readonly underWay = new Map<string, Cause>();
  /** Those that are answered, and whose mark a page may still send. */
  private readonly lingering = new Map<string, Cause>();
  private lastAnsweredAt = -Infinity;
  private readonly markedWindows = new Map<number, Cause>();
  /** The request that a page's next invoke is for, if that is on this channel. */
  private readonly nextInvokes = new Map<number, { cause: Cause; channel: string }>();
  private readonly suspicious = new Set<Cause>();
  /** An error leaves its context on its way out of `run`. */
  private escaped?: Context & { error: unknown };
  private sweeper?: NodeJS.Timeout;

  constructor(private readonly recorder: Recorder) {
    recorder.on('fromPreload', (window, message) => {
      if (message.kind === 'invoking') this.expectInvoke(window, message.mark, message.channel);
      if (message.kind === 'leaving')
        this.visits.expect(this.withMark(message.mark), String(message.url), message.isDownload);
      if (message.kind === 'mark' || message.kind === 'hello')
        this.setMark(window, 'mark' in message ? message.mark : '');
    });
    recorder.on('unhandled', (call) => call.cause && (call.cause.unhandled ??= call));
    recorder.on('unclonable', (call) => call.cause?.onStranded?.(call));
  }

  /** The request that the running code has at least this tie to. */
  current(need: Tie): Cause | undefined {
    const context = this.context();
    return context && TIES.indexOf(context.tie) >= TIES.indexOf(need) ? context.cause : undefined;
  }

  /** The request that this page is working for at the moment, if any. */
  markedIn(window: number): Cause | undefined {
    const cause = this.markedWindows.get(window);
    return cause?.isDisowned ? undefined : cause;
  }

  /** The request that the page has said this message is for, if any. */
  takeMarkOf({ type, channel, window }: Pick<IpcCall, 'type' | 'channel' | 'window'>): Cause | undefined {
    const next = this.nextInvokes.get(window);
    if (type !== 'invoke' || next?.channel !== channel) return this.markedIn(window);
    this.nextInvokes.delete(window);
    return next.cause;
  }

  /** A page is about to be told of it. */
  expectBack(cause: Cause): void {
    cause.mayRecur = cause.hasPushed = true;
    if (cause.answeredAt !== undefined) this.linger(cause);
  }

  suspectedIn(window: number): Cause | undefined {
    return this.suspicious
      .values()
      .find(
        ({ suspectsIn, hasHadTurn, pending, action, isDisowned }) =>
          suspectsIn === window && !isDisowned && (action || (hasHadTurn && !pending)),
      );
  }

  /** A timer in a page loses the mark. Until the request is answered, what that page does may still be for it. */
  suspect(cause: Cause, window: number): void {
    cause.suspectsIn = window;
    this.suspicious.add(cause);
  }

  run<Result>(cause: Cause | undefined, work: () => Result, tie: Tie = 'traced'): Result {
    // A context of one that has expired would turn the storage on again, for good.
    if (!cause || !this.sweeper || !isLive(cause)) return work();
    try {
      return this.storage.run({ cause, tie }, work);
    } catch (error) {
      this.escaped = { error, cause, tie };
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
  adopt(cause: Cause, call: IpcCall, tie?: Tie): void {
    call.cause = cause;
    call.within = (work) => this.run(cause, work, tie);
    call.onEnd = () => cause.pending--;
    cause.pending++;
    cause.keep(cause.calls, call);
  }

  async during<Result>(deadline: Deadline, work: (cause: Cause) => Promise<Result>): Promise<Result> {
    const cause = this.open(deadline);
    try {
      return await work(cause);
    } finally {
      this.close(cause);
    }
  }

  open(deadline: Deadline): Cause {
    const cause = new Cause(deadline);
    this.underWay.set(cause.mark, cause);
    this.recorder.causes = this;
    this.sweeper ??= setInterval(() => this.sweep(), SWEEP_EVERY_MS).unref();
    return cause;
  }

  close(cause: Cause): void {
    this.underWay.delete(cause.mark);
    this.suspicious.delete(cause);
    cause.close();
    this.lastAnsweredAt = now();
    if (cause.mayRecur || cause.pending > 0) this.linger(cause);
  }

  /** For the recorder, before a handler runs. */
  attribute(call: IpcCall): void {
    const marked = this.takeMarkOf(call);
    if (marked) return this.adopt(marked, call);
    const unloader = this.unloaderOf?.(call.window);
    if (unloader) return void (call.within = (work) => this.run(unloader, work));
    const suspected = this.suspicious.size > 0 ? this.suspectedIn(call.window) : undefined;
    if (!suspected) return;
    // A page often answers input after a timer. But the call may also be one that another request is waiting for.
    const { action } = suspected;
    if (action && !action.polled.has(call.channel) && !this.recorder.claim)
      return this.adopt(suspected, call, 'adopted');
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
    return context && isLive(context.cause) ? context : undefined;
  }

  private expectInvoke(window: number, mark: string, channel: string): void {
    const cause = this.withMark(mark);
    if (!cause) return void this.nextInvokes.delete(window);
    cause.hasHadTurn = true;
    this.nextInvokes.set(window, { cause, channel });
  }

  private setMark(window: number, mark: string): void {
    this.nextInvokes.delete(window);
    const ended = this.markedWindows.get(window);
    if (ended) ended.hasHadTurn = true;
    const cause = this.withMark(mark);
    if (cause) this.markedWindows.set(window, cause);
    else this.markedWindows.delete(window);
  }

  withMark(mark: string): Cause | undefined {
    return this.underWay.get(mark) ?? this.lingering.get(mark);
  }

  private linger(cause: Cause): void {
    const { lingering } = this;
    if (lingering.set(cause.mark, cause).size <= MAX_LINGERING) return;
    for (const mark of lingering
      .keys()
      .take(MAX_LINGERING / 5)
      .toArray())
      lingering.delete(mark);
  }

  private sweep(): void {
    for (const cause of this.lingering.values()) if (!isLive(cause)) this.lingering.delete(cause.mark);
    for (const [window, cause] of this.markedWindows) if (!isLive(cause)) this.markedWindows.delete(window);
    for (const [window, { cause }] of this.nextInvokes) if (!isLive(cause)) this.nextInvokes.delete(window);
    if (this.underWay.size > 0 || this.lingering.size > 0 || now() - this.lastAnsweredAt <= AFTERMATH_MS) return;
    // Before Node 24, following the context slows every promise in the process.
    this.storage.disable();
    this.escaped = undefined;
    this.recorder.causes = undefined;
    clearInterval(this.sweeper);
    this.sweeper = undefined;
  }
}
