import type { WebContents } from 'electron';
import { messageOf } from '../../../ipc/envelope.js';
import { now } from '../../../shared/clock.js';
import type { Deadline } from '../../../shared/deadline.js';
import type { Failure } from '../../../shared/failure.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { isWired } from '../electronInternals.js';
import { makeRoomForListeners } from '../listeners.js';
import { isOwnPreload } from '../preload/preloadFile.js';
import { PreloadLink } from '../preload/preloadLink.js';
import { DevtoolsSession } from './devtoolsSession.js';
import { closed, loadFailed, navigated, noAnswer, noScripts, preloadFailed, rendererGone } from './pageFailures.js';
import { ownerOf } from './placement.js';
import type { Probe } from './runtimeProtocol.js';
import { ifRunsScripts } from './scripting.js';
import { installScript, runtimeScript } from './scripts.js';
import { Showing } from './showing.js';

export type PageStatus = 'empty' | 'loading' | 'ready' | 'busy' | 'crashed' | 'closed';

export interface PageContext {
  readonly bridge: string;
  readonly redactor: Redactor;
  changed(): void;
  /** As `path:line` in the source. */
  placeOfPreloadError?(page: Page, error: unknown): string | undefined;
}

/** Chromium's ERR_ABORTED: a navigation gave way, and the old document stays. */
export const ERR_ABORTED = -3;
/** Time for a navigation that has its response to replace the document. */
const COMMIT_PATIENCE_MS = 2000;
const LOAD_PATIENCE_MS = 50;
const OWN_LISTENERS_AN_EVENT = 5;

/** One webContents: whether its document can take work now, and what ends that document. */
export class Page {
  readonly id: number;
  readonly createdAt = now();
  readonly devtools: DevtoolsSession;
  readonly preload: PreloadLink;
  readonly showing: Showing;
  /** Counts the documents that have ended. */
  document = 0;
  /** When the document began, in epoch milliseconds, or for one that is older than the harness, the app. */
  documentSince = Date.now() - now();
  /** As last seen. It outlasts a reload, a hang or a crash, so that the default window does not move. */
  hasBridge?: boolean;
  isBehindDialog = false;
  /** True while the harness reloads it, for which it needs its session. */
  isBeingRescued = false;
  /** The URL that it is on its way to, or ''. */
  destination = '';
  private wiring: boolean | undefined;
  private preloadError?: { message: string; at: string };
  private loadError?: string;
  private crash?: string;
  private navigationStartedAt?: number;
  private parsed = false;
  private overdue = false;
  private probeWasRefused = false;
  private probing?: { since: number; answered: Promise<void> };
  private readonly interruptions = new Set<(failure: Failure) => void>();

  constructor(
    readonly contents: WebContents,
    private readonly context: PageContext,
  ) {
    this.id = contents.id;
    makeRoomForListeners(contents, OWN_LISTENERS_AN_EVENT);
    this.devtools = new DevtoolsSession(contents);
    this.preload = new PreloadLink(contents);
    this.showing = new Showing(contents);
    this.wiring = isWired(contents);
    this.followLifecycle();
    // A new page is announced before it has its window.
    setImmediate(() => contents.isDestroyed() || this.settleIn());
  }

  get status(): PageStatus {
    if (this.contents.isDestroyed()) return 'closed';
    if (this.isNavigating) return 'loading';
    if (this.crash) return 'crashed';
    if (this.parsed) return this.overdue ? 'busy' : 'ready';
    return this.contents.getURL() || this.contents.isLoading() ? 'loading' : 'empty';
  }

  /** Whether the app has given it a way to IPC. Where Electron does not say, it may have one until it has loaded. */
  get isWired(): boolean {
    return this.wiring ?? (this.preload.hasSeenWiring || this.hasBridge === undefined);
  }

  /** No event marks an aborted navigation on a page that is still loading, so Chromium is asked as well. */
  private get isNavigating(): boolean {
    if (this.navigationStartedAt === undefined) return false;
    return now() - this.navigationStartedAt < COMMIT_PATIENCE_MS || this.contents.isWaitingForResponse();
  }

  /** Whether a process is there that could answer a probe. */
  get hasRenderer(): boolean {
    return !this.contents.isDestroyed() && !this.crash && this.contents.getURL() !== '';
  }

  /** Whether a request is waiting for it. */
  get isAwaited(): boolean {
    return this.interruptions.size > Number(this.probing !== undefined);
  }

  /** How long the page has left a probe unanswered. */
  get silentFor(): number {
    return this.probing ? now() - this.probing.since : 0;
  }

  /** Why the page is of no use until someone acts, if that is so. */
  deadEnd(): Failure | undefined {
    const { status } = this;
    if (status === 'closed') return closed(this.id);
    if (status === 'loading' && this.probeWasRefused && !this.contents.isLoading()) return noScripts(this.id);
    return status === 'crashed' ? rendererGone(this.id, this.crash as string) : undefined;
  }

  requireOpen(): void {
    if (this.contents.isDestroyed()) throw closed(this.id);
  }

  /** What went wrong while the document loaded, if anything did. */
  loadFailure(): Failure | undefined {
    if (this.loadError) return loadFailed(this.id, this.context.redactor.text(this.loadError));
    if (!this.preloadError || this.hasBridge) return undefined;
    return preloadFailed(this.id, this.context.redactor.text(this.preloadError.message), this.preloadError.at);
  }

  /** Rejects with a Failure if the document ends first: Electron leaves such a script's promise pending for good. */
  during<Result>(work: Promise<Result>, deadline: Deadline, late: () => Failure): Promise<Result> {
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const ending =
      <Value>(settle: (value: Value) => void) =>
      (value: Value): void => {
        callOff();
        this.interruptions.delete(fail);
        settle(value);
      };
    const fail = ending(reject);
    const callOff = deadline.whenReached(() => fail(late()));
    this.interruptions.add(fail);
    work.then(ending(resolve), fail);
    return promise;
  }

  /** On the frame, since `webContents.executeJavaScript` would hold a script back and run it after its deadline. */
  async run(script: string): Promise<unknown> {
    return this.contents.mainFrame.executeJavaScript(script);
  }

  /** Puts a request to the runtime in the page. */
  async ask<Answer>(method: string, request: string | object): Promise<Answer> {
    const text = typeof request === 'string' ? request : JSON.stringify(request);
    const answer = await this.run(runtimeScript(method, text)).catch(() => {
      throw navigated(this.id).with({ mayHaveRun: true });
    });
    if (typeof answer !== 'string') throw noAnswer(this.id, answer);
    return JSON.parse(answer) as Answer;
  }

  /** An `alert()` or `confirm()` has opened. The page's scripts stand still until a person answers. */
  noteDialog(): void {
    this.isBehindDialog = true;
    this.markOverdue();
  }

  /** Something went unanswered. Until the page speaks again, new work waits here, where it can still be withdrawn. */
  markOverdue(): void {
    this.overdue = true;
    void this.probe();
  }

  /** Resolves when the page answers or its document ends. It also installs the runtime and looks for the bridge. */
  probe(): Promise<void> {
    if (this.probing) return this.probing.answered;
    const { promise: answered, resolve } = Promise.withResolvers<void>();
    const probing = (this.probing = { since: now(), answered });
    const finish = (probe?: Probe): void => {
      if (this.probing !== probing) return;
      this.interruptions.delete(abandon);
      this.probing = undefined;
      this.probeWasRefused = !probe;
      this.overdue = this.isBehindDialog = false;
      if (probe && !probe.parsing) {
        this.parsed = true;
        // A load can fail and leave the old page in place. An error page says nothing of the page that belongs here.
        this.loadError = probe.isErrorPage ? (this.loadError ?? this.contents.getURL()) : undefined;
        if (!probe.isErrorPage) this.hasBridge = probe.hasBridge;
      }
      // Outside the Electron event that may have ended the document: see `Pages.changed`.
      setImmediate(resolve);
      this.context.changed();
    };
    const abandon = (): void => finish();
    this.interruptions.add(abandon);
    const script = runtimeScript('probe', this.context.bridge);
    const install = (): Promise<unknown> => this.run(`${installScript()} ${script}`);
    // The runtime's text is most of what a probe would cost.
    const look = async (): Promise<unknown> => (await this.run(script)) ?? install();
    (this.parsed ? look() : ifRunsScripts(this, install)).then((probe) => finish(probe as Probe), abandon);
    return answered;
  }

  /** Whether it answers a probe in time. It has then heard all that was sent to it before. */
  answers(deadline: Deadline): Promise<boolean> {
    return deadline.race(
      this.probe().then(() => true),
      () => false,
    );
  }

  private followLifecycle(): void {
    const { contents } = this;
    const stopNavigating = (): void => {
      this.navigationStartedAt = undefined;
      this.destination = '';
      this.context.changed();
    };
    // A probe that is under way may have looked too early.
    const probeAfresh = (): void => void Promise.resolve(this.probing?.answered).then(() => this.probe());

    contents.on('did-start-navigation', ({ isMainFrame, isSameDocument, url }) => {
      if (!isMainFrame || isSameDocument) return;
      this.navigationStartedAt = now();
      this.destination = url;
    });
    contents.on('did-redirect-navigation', ({ isMainFrame, url }) => isMainFrame && (this.destination = url));
    contents.on('did-stop-loading', stopNavigating);
    contents.on('did-navigate', () => this.endDocument(navigated(this.id)));
    // An error page replaces the document too, with no `did-navigate`.
    contents.on('did-fail-load', (_event, code, description, url, isMainFrame) => {
      if (!isMainFrame || code === ERR_ABORTED) return;
      this.endDocument(navigated(this.id));
      this.loadError = `${description} (${url})`;
      probeAfresh();
    });
    // Most pages finish loading a moment later, and should not wait for a probe in between.
    contents.on('dom-ready', () =>
      setTimeout(() => this.parsed || contents.isDestroyed() || probeAfresh(), LOAD_PATIENCE_MS),
    );
    contents.on('did-finish-load', probeAfresh);
    contents.on('preload-error', (_event, path, error) => {
      if (isOwnPreload(path)) return;
      this.preloadError = { message: messageOf(error), at: this.context.placeOfPreloadError?.(this, error) ?? path };
      this.wiring ??= true;
    });
    contents.on('render-process-gone', (_event, { reason, exitCode }) => {
      const how = `${reason}, exit code ${exitCode}`;
      this.endDocument(rendererGone(this.id, how));
      this.crash = how;
    });

    contents.on('destroyed', () => this.endDocument(closed(this.id)));
  }

  private settleIn(): void {
    this.devtools.resume();
    const owner = ownerOf(this.contents);
    const { wasShown: noteShown, noteHidden } = this.showing;
    if (owner) {
      // One set for each page in the window, which is no leak, however many views there are.
      makeRoomForListeners(owner, 1);
      owner.on('show', noteShown).on('hide', noteHidden);
      this.contents.once('destroyed', () => owner.off('show', noteShown).off('hide', noteHidden));
    }
    noteShown();

    // The page may be older than the harness.
    if (this.contents.isCrashed()) this.crash ??= 'crashed';
    if (this.hasRenderer) void this.probe();
  }

  private endDocument(failure: Failure): void {
    this.document++;
    this.documentSince = Date.now();
    this.parsed = this.overdue = false;
    this.navigationStartedAt = this.crash = this.loadError = this.preloadError = undefined;
    for (const interrupt of [...this.interruptions]) interrupt(failure.with({ mayHaveRun: true }));
    this.probeWasRefused = false;
    this.context.changed();
  }
}
