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
  private readonly live = new Map<string, Cause>();
  private readonly markedWindows = new Map<number, Cause>();
  private readonly suspicious = new Set<Cause>();
  private sweeper?: NodeJS.Timeout;

  constructor(private readonly recorder: Recorder) {
    recorder.on('fromPreload', (window, message) => {
      if (message.kind === 'mark' || message.kind === 'hello')
        this.setMark(window, 'mark' in message ? message.mark : '');
    });
    recorder.on('unhandled', (call) => call.cause && (call.cause.unhandled ??= call));
    recorder.on('unclonable', (call) => call.cause?.onStranded?.(call));
  }

  /** For a dialog, a likely cause will do. For effects it must be certain. */
  current(need: 'certain' | 'likely'): Cause | undefined {
    const context = this.live.size > 0 ? this.storage.getStore() : undefined;
    const own = context && this.live.has(context.cause.mark) ? context : undefined;
    if (need === 'certain') return own?.isCertain ? own.cause : undefined;
    return own?.cause ?? this.suspicious.values().find(({ suspectsIn }) => suspectsIn === 'app');
  }

  /** The newest request that is under way, or was a moment ago. */
  latest(withinMs = AFTERMATH_MS): Cause | undefined {
    return [...this.live.values()].findLast(({ answeredAt = Infinity }) => now() - answeredAt < withinMs);
  }

  /** The request that this page is working for at the moment, if any. */
  markedIn(window: number): Cause | undefined {
    return this.markedWindows.get(window);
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
    return this.live.has(cause.mark) ? this.storage.run({ cause, isCertain }, work) : work();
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
    const cause = new Cause();
    this.live.set(cause.mark, cause);
    this.recorder.causes = this;
    this.sweeper ??= setInterval(() => this.sweep(), SWEEP_EVERY_MS).unref();
    try {
      return await work(cause);
    } finally {
      this.suspicious.delete(cause);
      cause.close();
    }
  }

  /** For the recorder, before a handler runs. */
  attribute(call: IpcCall): void {
    const marked = this.markedIn(call.window);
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

  private setMark(window: number, mark: string): void {
    const ended = this.markedIn(window);
    if (ended) ended.hasHadTurn = true;
    const cause = this.live.get(mark);
    if (cause) this.markedWindows.set(window, cause);
    else this.markedWindows.delete(window);
  }

  private sweep(): void {
    for (const { mark, answeredAt = Infinity, pending } of this.live.values()) {
      if (now() - answeredAt > (pending > 0 ? PENDING_AFTERMATH_MS : AFTERMATH_MS)) this.live.delete(mark);
    }
    for (const [window, { mark }] of this.markedWindows) if (!this.live.has(mark)) this.markedWindows.delete(window);
    if (this.live.size > 0) return;
    // Before Node 24, following the context slows every promise in the process.
    this.storage.disable();
    this.recorder.causes = undefined;
    clearInterval(this.sweeper);
    this.sweeper = undefined;
  }
}
