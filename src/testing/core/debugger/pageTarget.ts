import type { Protocol } from 'devtools-protocol';
import { app } from 'electron';
import { readFileSync } from 'node:fs';
import type { Deadline } from '../../../shared/deadline.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { perObject } from '../../../shared/perObject.js';
import { parseMap, readLocalMap, urlOf, type LoadedMap } from '../../../shared/sourceMapFiles.js';
import type { SendCommand } from '../pages/commands.js';
import type { Page } from '../pages/page.js';
import { preloadPathsOf } from '../sourceMaps/pageScripts.js';
import { fetchLocal } from '../sourceMaps/servedScript.js';
import { DebugTarget } from './debugTarget.js';
import { HIT_FUNCTION } from './hitFunction.js';
import { Script, type Position } from './script.js';

/** Electron's wrapper around a sandboxed preload is shorter than this. */
const MAX_WRAPPER_LENGTH = 400;

export type Frames = Protocol.Debugger.CallFrame[];

export class PageTarget extends DebugTarget {
  readonly send: SendCommand;
  readonly window: number;
  /** Where another debugger, such as DevTools, has paused the page. */
  pausedAt?: Frames;
  private hasNoPauses = false;
  private onlookers: ((frames: Frames) => void)[] = [];
  private resumed?: PromiseWithResolvers<void>;
  private preloads?: { url: string; text: string }[];

  constructor(readonly page: Page) {
    super();
    const { devtools, contents } = page;
    this.send = devtools.send;
    this.window = page.id;
    devtools.on('Debugger.scriptParsed', (parsed) => this.addScript(parsed));
    devtools.on('Debugger.paused', (paused) => void this.onPause(paused).catch(() => {}));
    devtools.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => this.emit('heapChunk', chunk));
    devtools.on('Debugger.resumed', () => {
      this.resumed?.resolve();
      this.pausedAt = this.resumed = undefined;
    });
    devtools.on('Runtime.bindingCalled', ({ name, payload }) => name === HIT_FUNCTION && this.emit('hit', payload));
    devtools.on('Runtime.executionContextsCleared', () => {
      this.scripts.clear();
      this.preloads = this.pausedAt = undefined;
      this.hasNoPauses = false;
      if (this.isEnabled) this.prepareDocument().catch(() => {});
    });
    // A new process has its breakpoints active, so a `debugger` statement would pause it.
    let processId = contents.isDestroyed() ? undefined : contents.getProcessId();
    contents.on('did-navigate', () => {
      if (contents.getProcessId() !== processId) this.disableIfIdle();
      processId = contents.getProcessId();
    });
    // The app's own `detach()` has ended the session that had the breakpoints.
    devtools.on('closed', () => this.forget());
    this.on('reset', () => {
      this.hasNoPauses = false;
      this.pausedAt = undefined;
      this.onlookers = [];
    });
    devtools.on('documented', () => void (this.hasLogpoints && this.enable().catch(() => {})));
    // V8 leaves a page paused for as long as any debugger is on.
    contents.on('devtools-closed', () => this.pausedAt && this.send('Debugger.resume', {}).catch(() => {}));
  }

  /** A stuck page takes no other command that would allow it. */
  get canPause(): boolean {
    return this.hasNoPauses && !this.hasLogpoints;
  }

  /** Pauses the running script for a look at its stack, if one runs before the deadline. */
  async pause(look: (frames: Frames) => void, deadline: Deadline): Promise<void> {
    // The request stands until a script runs, which may be a later one.
    this.onlookers.push((frames) => deadline.passed || look(frames));
    // A pause that is asked for before the last one has ended would be ignored.
    this.send('Debugger.pause').catch(() => {});
    await deadline.wait((this.resumed ??= Promise.withResolvers()).promise);
  }

  protected override async prepareDocument(): Promise<void> {
    const binding = this.hasLogpoints && this.send('Runtime.addBinding', { name: HIT_FUNCTION });
    await Promise.all([super.prepareDocument(), binding]);
    this.hasNoPauses = true;
  }

  protected scriptOf(parsed: Protocol.Debugger.ScriptParsedEvent): Script | undefined {
    const { scriptId, sourceMapURL, length = 0 } = parsed;
    const [preload] = (parsed.url ? [] : this.sandboxedPreloads())
      .filter(({ text }) => length > text.length && length < text.length + MAX_WRAPPER_LENGTH)
      .sort((a, b) => b.text.length - a.text.length);
    if (!parsed.url && !preload) return undefined;
    const url = preload?.url ?? urlOf(parsed.url);
    const loadedBy = this.page.documentSince;
    return new Script(parsed, {
      url,
      loadMap: async () => (sourceMapURL ? this.loadMap(url, sourceMapURL, loadedBy) : undefined),
      findStart: preload ? () => this.startOf(preload.text, scriptId) : undefined,
    });
  }

  private async onPause(paused: Protocol.Debugger.PausedEvent): Promise<void> {
    const frames = paused.callFrames;
    const onlookers = this.onlookers.splice(0);
    const isOwn = this.takesException(paused) || onlookers.length > 0;
    if (!isOwn && this.mayBeAnothersPause(paused)) return void (this.pausedAt = frames);
    for (const look of onlookers) look(frames);
    await this.send('Debugger.resume', {});
  }

  /** Otherwise a `debugger` statement has come before this session could say that it wants no pauses. */
  private mayBeAnothersPause({ reason, hitBreakpoints }: Protocol.Debugger.PausedEvent): boolean {
    const { contents } = this.page;
    const isRemote = ['remote-debugging-port', 'remote-debugging-pipe'].some((name) => app.commandLine.hasSwitch(name));
    // Logpoints need active breakpoints, and exceptions need pauses. Together they let such a statement through.
    const mayBeOwn = this.hasLogpoints && this.pausesOnExceptions && reason !== 'step' && !hitBreakpoints?.length;
    return (
      contents.isDevToolsOpened() || (this.hasNoPauses && !mayBeOwn && (isRemote || contents.debugger.isAttached()))
    );
  }

  /** A sandboxed preload's script has no URL. */
  private sandboxedPreloads(): { url: string; text: string }[] {
    return (this.preloads ??= preloadPathsOf(this.page.contents).flatMap(
      (path) => orUndefined(() => ({ url: urlOf(path), text: readFileSync(path, 'utf8') })) ?? [],
    ));
  }

  private async startOf(text: string, scriptId: string): Promise<Position | undefined> {
    const source = await this.send('Debugger.getScriptSource', { scriptId }).catch(() => undefined);
    const at = source?.scriptSource.indexOf(text) ?? -1;
    const lines = source?.scriptSource.slice(0, at).split('\n') ?? [];
    return at < 0 ? undefined : { line: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
  }

  /** From disk, a dev server on this machine or a protocol of the app's. No other site is asked. */
  private async loadMap(scriptUrl: string, mapUrl: string, loadedBy: number): Promise<LoadedMap | undefined> {
    const url = mapUrl.startsWith('data:') ? null : URL.parse(mapUrl, scriptUrl);
    if (!url || url.protocol === 'file:') return readLocalMap(scriptUrl, mapUrl, loadedBy, app.getAppPath());
    const { contents } = this.page;
    const json = contents.isDestroyed() ? undefined : await fetchLocal(contents.session, url);
    return json ? orUndefined(() => parseMap(json, url.href, app.getAppPath())) : undefined;
  }
}

export const pageTarget = perObject((page: Page) => new PageTarget(page));
