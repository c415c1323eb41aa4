import type { Protocol } from 'devtools-protocol';
import { EventEmitter } from 'node:events';
import type { SendCommand } from '../pages/devtoolsSession.js';
import type { Script } from './script.js';

/** Scripts stay known for this long after the last need, so that a caller's next request finds them. */
const LINGER_MS = 60_000;
const NOT_THE_APP = /^(?:node|devtools|chrome-extension|electron-dev-harness):|default_app\.asar/;

/**
 * V8's debugger in the main process or in one page. It is on only while something needs it, since it slows the loading
 * of scripts, and it never leaves the app paused.
 */
export abstract class DebugTarget extends EventEmitter<{ script: [Script]; hit: [string]; reset: [] }> {
  readonly scripts = new Map<string, Script>();
  abstract readonly send: SendCommand;
  /** Undefined for the main process. */
  abstract readonly window: number | undefined;
  protected hasLogpoints = false;
  private enabling?: Promise<unknown>;
  private linger?: NodeJS.Timeout;

  get isEnabled(): boolean {
    return this.enabling !== undefined;
  }

  /** Resolves once the scripts that have loaded so far are known. A page that is stuck never gets that far. */
  async enable(): Promise<void> {
    clearTimeout(this.linger);
    this.linger = setTimeout(() => this.disableIfIdle(), LINGER_MS).unref();
    await (this.enabling ??= this.turnOn().catch((error: unknown) => {
      this.enabling = undefined;
      throw error;
    }));
  }

  async keepForLogpoints(hasLogpoints: boolean): Promise<void> {
    if (hasLogpoints === this.hasLogpoints && this.isEnabled === hasLogpoints) return;
    this.hasLogpoints = hasLogpoints;
    if (!hasLogpoints) return this.disableIfIdle();
    await this.enable();
    await this.preventPauses();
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
    await this.send('Debugger.setSkipAllPauses', { skip: this.hasLogpoints || this.window === undefined });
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
    this.enabling = undefined;
    this.scripts.clear();
    this.emit('reset');
  }

  protected disableIfIdle(): void {
    if (this.hasLogpoints || !this.isEnabled) return;
    this.forget();
    this.send('Debugger.disable').catch(() => {});
  }
}
