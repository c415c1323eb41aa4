import { app, BaseWindow, BrowserWindow, net, webContents, type Event, type WebContents } from 'electron';
import { watchCalls, wrapEmit } from '../listeners.js';
import type { Cause } from './cause.js';
import type { Causes } from './causes.js';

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
  private readonly closers = new WeakMap<object, Cause | undefined>();
  private readonly loaders = new WeakMap<WebContents, { cause: Cause; hasLeft: boolean }>();
  private lastCloser?: Cause;
  private hasFollowedPage = false;

  constructor(private readonly causes: Causes) {}

  start(): void {
    const { causes, closers } = this;
    watchCalls(app, 'quit', { before: () => closers.set(app, causes.current('traced')) });
    const noteCloser = (window: BaseWindow): void => {
      // A page's own `window.close()` ends here too.
      const contents = window instanceof BrowserWindow && !window.isDestroyed() ? window.webContents : undefined;
      const marked = contents && !contents.isDestroyed() ? causes.markedIn(contents.id) : undefined;
      closers.set(window, causes.current('traced') ?? marked);
    };
    for (const method of ['close', 'destroy']) watchCalls(BaseWindow.prototype, method, { before: noteCloser });
    for (const emitter of [app, BaseWindow.prototype]) wrapEmit(emitter, this.emitOfClosing);
    this.followRequests();
    causes.unloaderOf = (window) => this.unloaderOf(webContents.fromId(window));
  }

  follow(contents: WebContents): void {
    const { causes, loaders } = this;
    const { id } = contents;
    if (!this.hasFollowedPage) this.followLoads(Object.getPrototypeOf(contents) as WebContents);
    this.hasFollowedPage = true;
    wrapEmit(contents, (name, args, emit) => {
      if (name === 'will-prevent-unload') return this.emitVeto(contents, args[0] as Event, emit);
      const loader = loaders.get(contents);
      if (loader && name === 'did-start-navigation') loader.hasLeft = true;
      if (name === 'did-stop-loading' && loader?.hasLeft) loaders.delete(contents);
      if (OF_LOADING.has(name)) return causes.run(loader?.hasLeft ? loader.cause : undefined, emit);
      if (name === 'will-navigate') return causes.run(causes.visits.visitorOf(String(args[1]), false), emit);
      if (!FROM_INPUT.has(name)) return emit();
      const marked = causes.markedIn(id);
      const suspected = causes.suspectedIn(id);
      return !marked && suspected?.action ? causes.run(suspected, emit, 'adopted') : causes.run(marked, emit);
    });
  }

  /** The request for which a page is being asked to unload, so that what it does in `beforeunload` is for that too. */
  private unloaderOf(contents: WebContents | undefined): Cause | undefined {
    if (!contents || contents.isDestroyed()) return undefined;
    const loader = this.loaders.get(contents);
    const window = BrowserWindow.fromWebContents(contents);
    return (loader && !loader.hasLeft ? loader.cause : undefined) ?? this.closerOf(window ?? app);
  }

  private closerOf(closed: object): Cause | undefined {
    return this.closers.get(closed) ?? this.closers.get(app);
  }

  private readonly emitOfClosing = (
    name: unknown,
    [event]: unknown[],
    emit: () => boolean,
    emitter: object,
  ): boolean => {
    if (name === 'window-all-closed') return this.causes.run(this.lastCloser, emit);
    if (!OF_CLOSING.has(name)) return emit();
    const cause = this.closerOf(emitter);
    if (name === 'closed') this.lastCloser = cause;
    const outer = this.closing;
    this.closing = ASKS_TO_CLOSE.has(name) ? (event as Event) : undefined;
    try {
      return this.causes.run(cause, emit);
    } finally {
      if (this.closing?.defaultPrevented) this.endClosing(emitter, cause);
      this.closing = outer;
    }
  };

  /** The page stays, unless the app overrules it. */
  private emitVeto(contents: WebContents, event: Event, emit: () => boolean): boolean {
    const cause = this.unloaderOf(contents) ?? this.causes.markedIn(contents.id);
    try {
      return this.causes.run(cause, emit);
    } finally {
      if (!event.defaultPrevented) {
        this.loaders.delete(contents);
        this.endClosing(BrowserWindow.fromWebContents(contents) ?? app, cause);
      }
    }
  }

  private endClosing(stayer: object, cause: Cause | undefined): void {
    if (stayer !== app) this.closers.delete(stayer);
    // A quit asks all windows in one go, and the app may have begun another by then.
    setImmediate(() => this.closers.get(app) === cause && this.closers.delete(app));
  }

  private followLoads(prototype: WebContents): void {
    const before = (contents: WebContents): void => {
      const cause = this.causes.current('traced');
      if (cause) this.loaders.set(contents, { cause, hasLeft: false });
      else this.loaders.delete(contents);
    };
    for (const method of ['loadURL', 'reload', 'reloadIgnoringCache']) watchCalls(prototype, method, { before });
  }

  /** Here the cause is known: it made the request. */
  private followRequests(): void {
    const { request } = net;
    net.request = (...options) => {
      const made = request(...options);
      const cause = this.causes.current('traced');
      if (cause) wrapEmit(made, (_name, _args, emit) => this.causes.run(cause, emit));
      return made;
    };
  }
}
