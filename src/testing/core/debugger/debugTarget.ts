import type { Protocol } from 'devtools-protocol';
import { EventEmitter } from 'node:events';
import { orUndefined } from '../../../shared/orUndefined.js';
import type { SendCommand } from '../pages/commands.js';
import type { Script } from './script.js';

/** Scripts stay known for this long after the last need, so that a caller's next request finds them. */
const LINGER_MS = 60_000;
/** Enough to get from a rejection inside Node or a library to the code that awaits it. */
const ASYNC_STACK_DEPTH = 8;
const NOT_THE_APP = /^(?:node|devtools|chrome-extension|electron-dev-harness):|default_app\.asar/;

/**
 * V8's debugger in the main process or in one page. It is on only while something needs it, since it slows the loading
 * of scripts, and it never leaves the app paused.
 */
export abstract class DebugTarget extends EventEmitter<{
  script: [Script];
  hit: [string];
  /** For `watchExceptions`. The code stands still until the listeners return. */
  threw: [Protocol.Debugger.PausedEvent];
  heapChunk: [string];
  reset: [];
}> {
  readonly scripts = new Map<string, Script>();
  abstract readonly send: SendCommand;
  /** Undefined for the main process. */
  abstract readonly window: number | undefined;
  hasLogpoints = false;
  /** It outlasts the last watcher until V8 has heard of that, since a pause may be on its way. */
  protected pausesOnExceptions = false;
  private readonly exceptionWatchers = new Set<object>();
  private holds = 0;
  private enabling?: Promise<unknown>;
  private linger?: NodeJS.Timeout;

  constructor() {
    super();
    // Each request that records listens for as long as it runs.
    this.setMaxListeners(0);
  }

  get isEnabled(): boolean {
    return this.enabling !== undefined;
  }

  /** Resolves once the scripts that have loaded so far are known. A page that is stuck never gets that far. */
  async enable(): Promise<void> {
    clearTimeout(this.linger);
    this.linger = setTimeout(() => {
      this.linger = undefined;
      this.disableIfIdle();
    }, LINGER_MS).unref();
    await this.ensureOn();
  }

  /** As `enable`, until `release` and no longer. */
  async hold(): Promise<void> {
    this.holds++;
    await this.ensureOn();
  }

  release(): void {
    if (--this.holds === 0 && !this.linger) this.disableIfIdle();
  }

  /** Has `threw` fire for each exception, caught or not. The debugger must be held. */
  async watchExceptions(watcher: object): Promise<void> {
    this.exceptionWatchers.add(watcher);
    this.pausesOnExceptions = true;
    await Promise.all([this.setPauseOnExceptions('all', ASYNC_STACK_DEPTH), this.prepareDocument()]);
  }

  async unwatchExceptions(watcher: object): Promise<void> {
    if (!this.exceptionWatchers.delete(watcher) || this.isWatchingExceptions) return;
    await this.setPauseOnExceptions('none', 0);
    if (this.isWatchingExceptions || !this.isEnabled) return;
    await this.prepareDocument();
    this.pausesOnExceptions = this.isWatchingExceptions;
  }

  get isWatchingExceptions(): boolean {
    return this.exceptionWatchers.size > 0;
  }

  async keepForLogpoints(hasLogpoints: boolean): Promise<void> {
    if (hasLogpoints === this.hasLogpoints && this.isEnabled === hasLogpoints) return;
    const hasChanged = hasLogpoints !== this.hasLogpoints;
    this.hasLogpoints = hasLogpoints;
    if (hasLogpoints) await this.enable();
    else this.disableIfIdle();
    if (hasLogpoints || (hasChanged && this.isEnabled)) await this.preventPauses();
  }

  private setPauseOnExceptions(state: 'all' | 'none', maxDepth: number): Promise<unknown> {
    return Promise.all([
      this.send('Debugger.setPauseOnExceptions', { state }),
      this.send('Debugger.setAsyncCallStackDepth', { maxDepth }),
    ]);
  }

  /** True if the pause is one that `watchExceptions` has asked for. */
  protected takesException(paused: Protocol.Debugger.PausedEvent): boolean {
    const isAskedFor = this.pausesOnExceptions && ['exception', 'promiseRejection'].includes(paused.reason);
    // A throw from here would leave the app paused.
    if (isAskedFor) orUndefined(() => this.emit('threw', paused));
    return isAskedFor;
  }

  /** Skipped pauses or inactive breakpoints keep a `debugger` statement from pausing. Only the second lets a stuck page be paused. */
  private async preventPauses(): Promise<void> {
    // A session remembers `false` from an earlier process, and V8 would take that for no change in this one.
    const switches = [true, this.hasLogpoints].map((active) => this.send('Debugger.setBreakpointsActive', { active }));
    await Promise.all([this.prepareDocument(), ...switches]);
  }

  /**
   * What Chromium forgets with each document. `setBreakpointsActive` must stay out of it: that can crash the renderer
   * if it meets a reconnection, of which Electron 36.2 makes one for each frame.
   */
  protected async prepareDocument(): Promise<void> {
    const skip = !this.isWatchingExceptions && (this.hasLogpoints || this.window === undefined);
    await this.send('Debugger.setSkipAllPauses', { skip });
  }

  private ensureOn(): Promise<unknown> {
    return (this.enabling ??= this.turnOn().catch((error: unknown) => {
      this.enabling = undefined;
      throw error;
    }));
  }

  private async turnOn(): Promise<void> {
    // One after the other: some commands reach a page by a faster way, and would be undone by this one.
    await this.send('Debugger.enable', { maxScriptsCacheSize: 0 });
    await this.preventPauses();
  }

  protected abstract scriptOf(parsed: Protocol.Debugger.ScriptParsedEvent): Script | undefined;

  protected addScript(parsed: Protocol.Debugger.ScriptParsedEvent): void {
    const script = NOT_THE_APP.test(parsed.url) ? undefined : this.scriptOf(parsed);
    if (!script) return;
    this.scripts.set(parsed.scriptId, script);
    this.emit('script', script);
  }

  /** The session is new or off, so it knows no script and has no breakpoint. */
  protected forget(): void {
    clearTimeout(this.linger);
    this.enabling = this.linger = undefined;
    this.exceptionWatchers.clear();
    this.pausesOnExceptions = false;
    this.scripts.clear();
    this.emit('reset');
  }

  protected disableIfIdle(): void {
    if (this.hasLogpoints || this.holds > 0 || !this.isEnabled) return;
    this.forget();
    this.send('Debugger.disable').catch(() => {});
  }
}
