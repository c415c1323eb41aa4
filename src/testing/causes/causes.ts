import { AsyncLocalStorage } from 'node:async_hooks';
import { now } from '../clock.js';
import type { StoredLog } from '../logs/logBuffer.js';
import type { IpcCall } from '../traffic/ipcCall.js';
import type { Recorder } from '../traffic/recorder.js';
import { Cause } from './cause.js';

/** A handler's timers and promises go on after the reply. Later than this, what they do is the app's own doing. */
const AFTERMATH_MS = 10_000;
/** The same for a handler that has not returned. */
const PENDING_AFTERMATH_MS = 10 * 60_000;
const SWEEP_EVERY_MS = 1000;
const MAX_LINGERING = 5000;

function isLive({ answeredAt = Infinity, pending }: Cause): boolean {
  return now() - answeredAt <= (pending > 0 ? PENDING_AFTERMATH_MS : AFTERMATH_MS);
}

interface Context {
  cause: Cause;
  isCertain: boolean;
}

/**
 * Tells which request the running code is working for. In the main process that is the async context. A page's preload
 * sends a mark when the page starts on a request's work and when it stops, in line with the page's own messages.
 */
export class Causes {
  private readonly storage = new AsyncLocalStorage<Context | undefined>();
  private readonly underWay = new Map<string, Cause>();
  /** Those that are answered, and whose mark a page may still send. */
  private readonly lingering = new Map<string, Cause>();
  private lastAnswered?: Cause;
  private readonly markedWindows = new Map<number, Cause>();
  /** The request that a page's next invoke is for, if that is on this channel. */
  private readonly nextInvokes = new Map<number, { cause: Cause; channel: string }>();
  private readonly suspicious = new Set<Cause>();
  private sweeper?: NodeJS.Timeout;

  constructor(private readonly recorder: Recorder) {
    recorder.on('fromPreload', (window, message) => {
      if (message.kind === 'invoking') this.expectInvoke(window, message.mark, message.channel);
      if (message.kind === 'mark' || message.kind === 'hello')
        this.setMark(window, 'mark' in message ? message.mark : '');
    });
    recorder.on('unhandled', (call) => call.cause && (call.cause.unhandled ??= call));
    recorder.on('unclonable', (call) => call.cause?.onStranded?.(call));
  }

  /** For a dialog, a likely cause will do. For effects it must be certain. */
  current(need: 'certain' | 'likely'): Cause | undefined {
    const context = this.sweeper && this.storage.getStore();
    const own = context && isLive(context.cause) ? context : undefined;
    if (need === 'certain') return own?.isCertain ? own.cause : undefined;
    return own?.cause ?? this.suspicious.values().find(({ suspectsIn }) => suspectsIn === 'app');
  }

  /** The newest request that is under way, or was a moment ago. */
  latest(withinMs = AFTERMATH_MS): Cause | undefined {
    const { lastAnswered } = this;
    const isRecent = now() - (lastAnswered?.answeredAt ?? -Infinity) < withinMs;
    return [...this.underWay.values()].at(-1) ?? (isRecent ? lastAnswered : undefined);
  }

  /** The request that this page is working for at the moment, if any. */
  markedIn(window: number): Cause | undefined {
    return this.markedWindows.get(window);
  }

  /** The request that the page has said this message is for, if any. */
  takeMarkOf({ type, channel, window }: Pick<IpcCall, 'type' | 'channel' | 'window'>): Cause | undefined {
    const next = this.nextInvokes.get(window);
    if (type !== 'invoke' || next?.channel !== channel) return this.markedIn(window);
    this.nextInvokes.delete(window);
    return next.cause;
  }

  /** A request whose call of a channel is in this page's bridge, on its way in or out. */
  callingIn(window: number): Cause | undefined {
    return this.underWay.values().find(({ calledIn, pending }) => calledIn === window && !pending);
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
        ({ suspectsIn, hasHadTurn, pending, action }) =>
          suspectsIn === 'app' || (suspectsIn === window && (action || (hasHadTurn && !pending))),
      );
  }

  /**
   * A timer in a page loses the mark, and Electron's events after a quit or a reload lose the context. Until the request is
   * answered, a dialog from that page, or from anywhere in the app, is still taken for its own.
   */
  suspect(cause: Cause, where: number | 'app'): void {
    cause.suspectsIn = where;
    this.suspicious.add(cause);
  }

  run<Result>(cause: Cause, work: () => Result, isCertain = true): Result {
    // A context of one that has expired would turn the storage on again, for good.
    return this.sweeper && isLive(cause) ? this.storage.run({ cause, isCertain }, work) : work();
  }

  /** Makes the call one of this request's. */
  adopt(cause: Cause, call: IpcCall): void {
    call.cause = cause;
    call.within = (work) => this.run(cause, work);
    call.onEnd = () => cause.pending--;
    cause.pending++;
    cause.keep(cause.calls, call);
  }

  async during<Result>(work: (cause: Cause) => Promise<Result>): Promise<Result> {
    const cause = this.open();
    try {
      return await work(cause);
    } finally {
      this.close(cause);
    }
  }

  open(): Cause {
    const cause = new Cause();
    this.underWay.set(cause.mark, cause);
    this.recorder.causes = this;
    this.sweeper ??= setInterval(() => this.sweep(), SWEEP_EVERY_MS).unref();
    return cause;
  }

  close(cause: Cause): void {
    this.underWay.delete(cause.mark);
    this.suspicious.delete(cause);
    cause.close();
    this.lastAnswered = cause;
    if (cause.mayRecur || cause.pending > 0) this.linger(cause);
  }

  /** For the recorder, before a handler runs. */
  attribute(call: IpcCall): void {
    const marked = this.takeMarkOf(call);
    if (marked) return this.adopt(marked, call);
    const suspected = this.suspicious.size > 0 ? this.suspectedIn(call.window) : undefined;
    if (!suspected) return;
    // A page often answers input after a timer. But the call may also be one that another request is waiting for.
    const { action } = suspected;
    if (action && !action.polled.has(call.channel) && !this.recorder.claim) return this.adopt(suspected, call);
    call.within = (work) => this.run(suspected, work, false);
    suspected.keep(suspected.suspects, call);
  }

  /** A page's logs come by another way than its marks, so they go only to code that was sent to that page, by their time. */
  noteLog({ source, window, json }: StoredLog): void {
    if (source === 'main') return this.current('certain')?.effects?.addLog(json);
    for (const { effects } of this.suspicious) if (effects && effects.pageLogsFrom === window) effects.addLog(json);
  }

  private expectInvoke(window: number, mark: string, channel: string): void {
    const cause = this.withMark(mark);
    if (!cause) return void this.nextInvokes.delete(window);
    cause.hasHadTurn = true;
    this.nextInvokes.set(window, { cause, channel });
  }

  private setMark(window: number, mark: string): void {
    this.nextInvokes.delete(window);
    const ended = this.markedIn(window);
    if (ended) ended.hasHadTurn = true;
    const cause = this.withMark(mark);
    if (cause) this.markedWindows.set(window, cause);
    else this.markedWindows.delete(window);
  }

  private withMark(mark: string): Cause | undefined {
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
    if (this.underWay.size > 0 || this.lingering.size > 0 || (this.lastAnswered && isLive(this.lastAnswered))) return;
    // Before Node 24, following the context slows every promise in the process.
    this.storage.disable();
    this.recorder.causes = undefined;
    clearInterval(this.sweeper);
    this.sweeper = undefined;
  }
}
