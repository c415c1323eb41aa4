import { app, BaseWindow, BrowserWindow, net, webContents, type Event, type WebContents } from 'electron';
import { trafficOf, type Attribution } from '../../core/ipc/attribution.js';
import { watchCalls, wrapEmit } from '../../core/listeners.js';
import type { Requests } from '../../core/requests/requests.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { Navigations } from './navigations.js';

const ASKS_TO_CLOSE = new Set<unknown>(['close', 'before-quit', 'will-quit']);
const OF_CLOSING = new Set<unknown>([...ASKS_TO_CLOSE, 'closed']);
const OF_LOADING = new Set<unknown>([
  'ready-to-show',
  'dom-ready',
  'did-finish-load',
  'did-fail-load',
  'did-stop-loading',
]);
/** What a page sets off in main while it handles input. */
const FROM_INPUT = new Set<unknown>(['context-menu', '-will-add-new-contents', '-new-window']);

/**
 * Electron's events come with no async context, even those that a handler sets off there and then. So this notes who has
 * closed a window, loaded a page or quit the app, and runs the events of that for the same request, until it is over.
 */
export class LifecycleEvents {
  /** The event that is asking now whether a window may close, or the app quit. */
  closing?: Event;
  /** By what is closing: a window, or the app. */
  private readonly closers = new WeakMap<object, RequestScope | undefined>();
  private readonly loaders = new WeakMap<WebContents, { scope: RequestScope; hasLeft: boolean }>();
  private lastCloser?: RequestScope;
  private hasFollowedPage = false;

  constructor(
    private readonly requests: Requests,
    private readonly attribution: Attribution,
    private readonly navigations: Navigations,
  ) {}

  start(): void {
    const { requests, closers } = this;
    watchCalls(app, 'quit', { before: () => closers.set(app, requests.current('traced')) });
    const noteCloser = (window: BaseWindow): void => {
      // A page's own `window.close()` ends here too.
      const contents = window instanceof BrowserWindow && !window.isDestroyed() ? window.webContents : undefined;
      const working = contents && !contents.isDestroyed() ? this.attribution.workingIn(contents.id) : undefined;
      closers.set(window, requests.current('traced') ?? working);
    };
    for (const method of ['close', 'destroy']) watchCalls(BaseWindow.prototype, method, { before: noteCloser });
    for (const emitter of [app, BaseWindow.prototype]) wrapEmit(emitter, this.emitOfClosing);
    this.followRequests();
    this.attribution.unloaderOf = (window) => this.unloaderOf(webContents.fromId(window));
  }

  follow(contents: WebContents): void {
    const { requests, loaders } = this;
    const { id } = contents;
    if (!this.hasFollowedPage) this.followLoads(Object.getPrototypeOf(contents) as WebContents);
    this.hasFollowedPage = true;
    wrapEmit(contents, (name, args, emit) => {
      if (name === 'will-prevent-unload') return this.emitVeto(contents, args[0] as Event, emit);
      const loader = loaders.get(contents);
      if (loader && name === 'did-start-navigation') loader.hasLeft = true;
      if (name === 'did-stop-loading' && loader?.hasLeft) loaders.delete(contents);
      if (OF_LOADING.has(name)) return requests.within(loader?.hasLeft ? loader.scope : undefined, emit);
      if (name === 'will-navigate') return requests.within(this.navigations.requestFor(String(args[1]), false), emit);
      if (!FROM_INPUT.has(name)) return emit();
      const working = this.attribution.workingIn(id);
      const suspected = this.attribution.suspectedIn(id);
      return !working && suspected && trafficOf(suspected).page?.given === 'input'
        ? requests.within(suspected, emit, 'adopted')
        : requests.within(working, emit);
    });
  }

  /** The request for which a page is being asked to unload, so that what it does in `beforeunload` is for that too. */
  private unloaderOf(contents: WebContents | undefined): RequestScope | undefined {
    if (!contents || contents.isDestroyed()) return undefined;
    const loader = this.loaders.get(contents);
    const window = BrowserWindow.fromWebContents(contents);
    return (loader && !loader.hasLeft ? loader.scope : undefined) ?? this.closerOf(window ?? app);
  }

  private closerOf(closed: object): RequestScope | undefined {
    return this.closers.get(closed) ?? this.closers.get(app);
  }

  private readonly emitOfClosing = (
    name: unknown,
    [event]: unknown[],
    emit: () => boolean,
    emitter: object,
  ): boolean => {
    if (name === 'window-all-closed') return this.requests.within(this.lastCloser, emit);
    if (!OF_CLOSING.has(name)) return emit();
    const scope = this.closerOf(emitter);
    if (name === 'closed') this.lastCloser = scope;
    const outer = this.closing;
    this.closing = ASKS_TO_CLOSE.has(name) ? (event as Event) : undefined;
    try {
      return this.requests.within(scope, emit);
    } finally {
      if (this.closing?.defaultPrevented) this.endClosing(emitter, scope);
      this.closing = outer;
    }
  };

  /** The page stays, unless the app overrules it. */
  private emitVeto(contents: WebContents, event: Event, emit: () => boolean): boolean {
    const scope = this.unloaderOf(contents) ?? this.attribution.workingIn(contents.id);
    try {
      return this.requests.within(scope, emit);
    } finally {
      if (!event.defaultPrevented) {
        this.loaders.delete(contents);
        this.endClosing(BrowserWindow.fromWebContents(contents) ?? app, scope);
      }
    }
  }

  private endClosing(stayer: object, scope: RequestScope | undefined): void {
    if (stayer !== app) this.closers.delete(stayer);
    // A quit asks all windows in one go, and the app may have begun another by then.
    setImmediate(() => this.closers.get(app) === scope && this.closers.delete(app));
  }

  private followLoads(prototype: WebContents): void {
    const before = (contents: WebContents): void => {
      const scope = this.requests.current('traced');
      if (scope) this.loaders.set(contents, { scope, hasLeft: false });
      else this.loaders.delete(contents);
    };
    for (const method of ['loadURL', 'reload', 'reloadIgnoringCache']) watchCalls(prototype, method, { before });
  }

  /** The events of a `net` request are for whoever made it. */
  private followRequests(): void {
    const after = (_net: unknown, _options: unknown, made: unknown): void => {
      const scope = this.requests.current('traced');
      if (scope) wrapEmit(made as object, (_name, _args, emit) => this.requests.within(scope, emit));
    };
    watchCalls(net, 'request', { after });
  }
}
