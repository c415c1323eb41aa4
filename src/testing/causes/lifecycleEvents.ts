import { app, BaseWindow, net, type Event, type WebContents } from 'electron';
import { wrapEmit } from '../listeners.js';
import type { Causes } from './causes.js';

/** Events that can follow from a call, and that apps ask questions in. */
const CLOSING = new Set<unknown>(['close', 'before-quit', 'will-quit']);
const OTHERS = new Set<unknown>([
  ...['closed', 'window-all-closed', 'ready-to-show', 'show', 'will-prevent-unload'],
  ...['dom-ready', 'did-finish-load', 'did-fail-load', 'did-stop-loading'],
]);
/** What a page's input can set off in main. */
const FROM_INPUT = new Set<unknown>([
  'before-input-event',
  'context-menu',
  'will-navigate',
  '-will-add-new-contents',
  '-new-window',
]);
const FOLLOWS_WITHIN_MS = 3000;

/**
 * Electron's events come with no async context, even those that a handler sets off there and then. So one about closing
 * or loading that comes during a request, or just after, is taken to be its likely consequence.
 */
export class LifecycleEvents {
  /** The latest event that asks whether a window may close, or the app quit. */
  closing?: Event;

  constructor(private readonly causes: Causes) {}

  start(): void {
    this.follow(app);
    this.follow(BaseWindow.prototype);
    this.followRequests();
  }

  follow(emitter: object): void {
    wrapEmit(emitter, (name, args, emit) => {
      const acting = FROM_INPUT.has(name) && this.causes.suspectedIn((emitter as WebContents).id);
      if (acting && acting.action) return this.causes.run(acting, emit);
      if (CLOSING.has(name)) this.closing = args[0] as Event;
      const cause = (CLOSING.has(name) || OTHERS.has(name)) && this.causes.latest(FOLLOWS_WITHIN_MS);
      return cause ? this.causes.run(cause, emit, false) : emit();
    });
  }

  /** Here the cause is known: it made the request. */
  private followRequests(): void {
    const { request } = net;
    net.request = (...options) => {
      const made = request(...options);
      const cause = this.causes.current('certain');
      if (cause) wrapEmit(made, (_name, _args, emit) => this.causes.run(cause, emit));
      return made;
    };
  }
}
