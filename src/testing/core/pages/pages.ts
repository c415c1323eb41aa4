import { app, type WebContents } from 'electron';
import { EventEmitter } from 'node:events';
import { advice, mention, option, WAIT } from '../../../shared/advice.js';
import { now } from '../../../shared/clock.js';
import { Deadline } from '../../../shared/deadline.js';
import { notFound, notReady, type Failure, type Obstacle } from '../../../shared/failure.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { forEachContents, makeRoomForListeners } from '../listeners.js';
import { BENEFIT_OF_DOUBT_MS, DefaultPage } from './defaultPage.js';
import { Page, type PageContext } from './page.js';
import { pageBusy, stillLoading } from './pageFailures.js';
import { stepAsideWhenHung } from './stepAside.js';

/** Which page a request is for, and how long it may wait. No `window` means the default one. */
export interface Target {
  window?: number;
  deadline: Deadline;
}

const PAGE_TYPES = new Set(['window', 'browserView', 'webview', 'offscreen']);
/** Until one of the app's own pages has closed, or for this long, "no window" only means "not yet". */
const START_UP_MS = 5000;
/** Some waits end by the clock rather than by an event. */
const RECHECK_MS = 200;
/** With the explainers' own time, it stays within the second that a reply may take after its deadline. */
const SILENCE_MS = 100;

/** The app's windows, views and webviews. */
export class Pages extends EventEmitter<{ added: [Page] }> implements PageContext {
  /** Each may say why a page is silent. The first that does counts. */
  readonly explainers: ((page: Page, failure: Failure) => Promise<Failure> | Failure | undefined)[] = [];
  /** Each may say why the app has no window. The first that does counts. */
  readonly noWindowExplainers: (() => Obstacle | undefined)[] = [];
  /** These run before a caller's code does, while the page can still be asked things. */
  readonly beforeCode: ((page: Page) => Promise<void>)[] = [];
  placeOfPreloadError?: PageContext['placeOfPreloadError'];
  private readonly pages = new Map<number, Page>();
  private readonly kept = new Set<WebContents>();
  private readonly defaultPage = new DefaultPage();
  private readonly sleepers = new Set<() => void>();
  private lastDefault?: Page;
  private hasHadPage = false;
  private isQuitting = false;
  private startingUntil = now() + START_UP_MS;

  constructor(
    public bridge: string,
    readonly redactor: Redactor,
  ) {
    super();
  }

  start(): void {
    forEachContents((contents) => this.add(contents));
    makeRoomForListeners(app, 1);
    app.on('will-quit', () => (this.isQuitting = true));
  }

  get isStarting(): boolean {
    return now() < this.startingUntil;
  }

  all(): Page[] {
    return [...this.pages.values()]
      .filter(({ contents }) => !contents.isDestroyed() && !contents.getURL().startsWith('devtools://'))
      .sort((a, b) => a.id - b.id);
  }

  get(id: number): Page | undefined {
    return this.pages.get(id);
  }

  /** The app has said that its main page has the bridge. */
  expectBridge(): void {
    this.defaultPage.expectsBridge = true;
  }

  default(): Page | undefined {
    return this.defaultPage.among(this.all());
  }

  /** The page that a request is for at this moment, if there is one. */
  lookUp(window: number | undefined): Page | undefined {
    return window === undefined ? this.default() : this.get(window);
  }

  /** Undefined if the app has a window, or nothing is known to have kept it from opening one. */
  whyNoWindow(): Obstacle | undefined {
    const cause = this.noWindowExplainers.map((explain) => explain()).find(Boolean);
    return cause && !this.default() ? cause : undefined;
  }

  /** The page that a request is for, in whatever state it is. */
  async find({ window, deadline }: Target): Promise<Page> {
    if (window !== undefined) return this.byId(window);
    for (;;) {
      const page = this.default();
      if (page?.showing.wasShown()) this.lastDefault = page;
      if (page && !mayBeAnEarlyHelper(page, deadline)) return page;
      if (!page && (deadline.passed || !this.isStarting || this.whyNoWindow()?.isFinal))
        throw this.whyNoWindow()?.failure ?? this.noWindow();
      await this.nextChange(deadline);
    }
  }

  /** The page, if it is the only one and has no need of `ready`. */
  readyNow({ window, deadline }: Target): Page | undefined {
    const page = window === undefined && this.pages.size === 1 ? this.lastDefault : undefined;
    return page?.status === 'ready' && !deadline.passed ? page : undefined;
  }

  /** Waits until the page can run a script. Nothing has been sent to it when this fails. */
  async ready(target: Target): Promise<Page> {
    const { deadline } = target;
    for (;;) {
      const page = await this.find(target);
      const { status } = page;
      if (status === 'ready' && !deadline.passed) return page;
      const deadEnd = status === 'empty' && target.window !== undefined ? emptyPage(page.id) : page.deadEnd();
      if (deadEnd) throw this.whyNoWindow()?.failure ?? deadEnd;
      if (deadline.passed) throw (status === 'loading' ? stillLoading : pageBusy)(page.id, deadline.ms);
      await this.nextChange(deadline);
    }
  }

  /** Like `ready`, and the page has just answered, so it is not hung. */
  async responsive(target: Target): Promise<Page> {
    const page = await this.ready(target);
    if (!(await page.answers(target.deadline))) page.markOverdue();
    return this.ready({ ...target, window: page.id });
  }

  /** Adds what can be found out to a failure that a busy page may have caused. */
  async explainBusy(failure: Failure): Promise<Failure> {
    const page = failure.busyWindow === undefined ? undefined : this.get(failure.busyWindow);
    if (!page?.hasRenderer || (await page.answers(new Deadline(SILENCE_MS)))) return failure;
    for (const explain of this.explainers) {
      const explained = await explain(page, failure);
      if (explained) return explained;
    }
    return failure;
  }

  async nextChange(deadline: Deadline): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.sleepers.add(resolve);
    await deadline.within(RECHECK_MS).race(promise, () => this.sleepers.delete(resolve));
  }

  changed(): void {
    // Not at once: what wakes would run inside Electron's event, and a reload inside `render-process-gone` crashes it.
    for (const wake of this.sleepers) setImmediate(wake);
    this.sleepers.clear();
  }

  private add(contents: WebContents): void {
    if (contents.getType() === 'remote') return this.keep(contents);
    if (!PAGE_TYPES.has(contents.getType())) return;
    const page = new Page(contents, this);
    this.pages.set(page.id, page);
    this.hasHadPage = true;
    this.isQuitting = false;
    // A new page is announced before it has its window.
    setImmediate(() => contents.isDestroyed() || stepAsideWhenHung(page));
    contents.once('destroyed', () => {
      this.pages.delete(page.id);
      this.defaultPage.note(page);
      if (this.defaultPage.isAppPage(page)) this.startingUntil = 0;
    });
    this.emit('added', page);
  }

  /** On Electron 36, DevTools never open if a collection comes while they load, and the harness's work brings those on. */
  private keep(contents: WebContents): void {
    this.kept.add(contents);
    contents.once('destroyed', () => this.kept.delete(contents));
  }

  private byId(id: number): Page {
    const page = this.all().find((candidate) => candidate.id === id);
    if (page) return page;
    throw (
      this.whyNoWindow()?.failure ??
      notFound(
        'no-window',
        `There is no window ${id}. The ids now are: ${this.ids() || 'none'}.`,
        advice`Choose an id from ${mention('GET /dev/windows')}, or leave out ${option('window')} for the main page.`,
      )
    );
  }

  private noWindow(): Failure {
    if (this.isQuitting)
      return notReady(
        'no-window',
        'The app has closed its windows to quit, and has not exited yet.',
        advice`Wait for its next start with ${WAIT}. If it stays like this, a will-quit listener is holding it up.`,
      );
    const helpers = this.ids();
    if (!this.hasHadPage)
      return notReady(
        'no-window',
        'The app is running, and has opened no window since it started.',
        advice`If it should have, its start-up code may have caught an error, or be waiting for something: see ${mention('GET /dev/logs')} and the app's own log file. Otherwise open a window, or wait for one with ${WAIT}.`,
      );
    return notReady(
      'no-window',
      `The app has no window with a page${helpers && `, other than blank or hidden helpers (${helpers})`}.`,
      advice`Open a window, or wait for one with ${WAIT}.${helpers && advice` To use a helper, pass ${option('window', 'ID')}.`}`,
    );
  }

  private ids(): string {
    return this.all()
      .map(({ id }) => id)
      .join(', ');
  }
}

/** A hidden page may come before the main window. A request that can afford it waits a little for a shown one. */
function mayBeAnEarlyHelper(page: Page, deadline: Deadline): boolean {
  const waitLeft = page.createdAt + BENEFIT_OF_DOUBT_MS - now();
  return waitLeft > 0 && !page.showing.wasShown() && deadline.remaining > 2 * waitLeft;
}

function emptyPage(id: number): Failure {
  return notReady(
    'no-window',
    `Window ${id} has not loaded a page.`,
    advice`Choose another id from ${mention('GET /dev/windows')}, or leave out ${option('window')} for the main page.`,
  );
}
