import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import type { WebContents } from 'electron';
import { EventEmitter } from 'node:events';
import type { SendCommand } from './commands.js';
import { FrameSessions, type FrameSession } from './frameSession.js';
import { shareDebugger, type SharedDebugger } from './sharedDebugger.js';

/**
 * The harness's own DevTools protocol session with one page. It is opened ahead of need, because a page that is
 * already stuck in a loop accepts no new session.
 *
 * `documented` fires once for each session, when the page has a real document. To enable `Runtime` any sooner would give
 * the blank one before it a script context, and the app's preload would run twice.
 */
export class DevtoolsSession extends EventEmitter<ProtocolMapping.Events & { documented: []; closed: [] }> {
  /** Those that have enabled `Page`. To disable it also drops the scripts for new documents. */
  readonly pageDomainUsers = new Set<object>();
  private readonly shared: SharedDebugger;
  private readonly frameSessions: FrameSessions;
  private opening?: Promise<string>;
  private sessionId?: string;
  private isAwaitingId = false;
  private suspended = false;
  private hasBeenDisconnected = false;
  private hasDocument: boolean;

  constructor(private readonly contents: WebContents) {
    super();
    this.hasDocument = contents.getURL() !== '';
    const noteDocument = (): void => {
      if (this.hasDocument) return;
      this.hasDocument = true;
      if (this.sessionId) this.emit('documented');
    };
    contents.on('did-navigate', noteDocument).on('dom-ready', noteDocument);
    // The next renderer begins with a blank document too, to which Chromium would apply this session's settings.
    contents.on('render-process-gone', () => {
      this.hasDocument = false;
      setImmediate(() => this.renew());
    });
    this.shared = shareDebugger(contents.debugger, {
      takes: (method, params, sessionId) => this.take(method, params, sessionId),
      disconnected: () => {
        this.hasBeenDisconnected = true;
        this.forgetSession();
        // The app's own `detach()` ends the shared connection.
        if (!this.suspended) setImmediate(() => this.resume());
      },
    });
    this.frameSessions = new FrameSessions(this.shared);
  }

  /** A command never settles while its page is hung or gone, so race it against the page's fate. */
  readonly send: SendCommand = async (method, ...[params]) =>
    this.shared.sendCommand(method, params, await this.open());

  /** The frames in other processes that lie right inside the page's own process, or inside one of these. */
  async remoteFrames(parent?: FrameSession): Promise<FrameSession[]> {
    return this.frameSessions.within(parent?.id ?? (await this.open()));
  }

  releasePageDomain(user: object): void {
    this.pageDomainUsers.delete(user);
    if (this.pageDomainUsers.size === 0 && this.sessionId) this.send('Page.disable').catch(() => {});
  }

  resume(): void {
    this.suspended = false;
    // It fails for a page that is being destroyed, and the next command tries again.
    if (!this.contents.isDestroyed()) this.open().catch(() => {});
  }

  suspend(): void {
    this.suspended = true;
    this.shared.disconnect();
  }

  private forgetSession(): void {
    if (this.sessionId) this.frameSessions.end(this.sessionId);
    this.opening = this.sessionId = undefined;
    this.emit('closed');
  }

  private renew(): void {
    const { sessionId } = this;
    if (!sessionId || this.contents.isDestroyed()) return;
    this.shared.sendCommand('Target.detachFromTarget', { sessionId }).catch(() => {});
    this.forgetSession();
    this.resume();
  }

  private open(): Promise<string> {
    return (this.opening ??= this.attach().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
  }

  private async attach(): Promise<string> {
    // Electron crashes if it is told to attach to a page that is destroyed, or is in the middle of that.
    if (this.hasBeenDisconnected) await new Promise((resolve) => setImmediate(resolve));
    if (this.contents.isDestroyed()) throw new Error('The page is gone.');
    this.shared.connect();
    const { targetInfo } = await this.shared.sendCommand('Target.getTargetInfo');
    this.isAwaitingId = true;
    const { sessionId } = await this.shared
      .sendCommand('Target.attachToTarget', { targetId: targetInfo.targetId, flatten: true })
      .finally(() => (this.isAwaitingId = false));
    this.sessionId = sessionId;
    if (this.hasDocument) this.emit('documented');
    return sessionId;
  }

  private take(method: string, params: { sessionId?: string }, sessionId: string): boolean {
    if (sessionId) {
      const session = sessionId === this.sessionId ? this : this.frameSessions.get(sessionId);
      if (!session) return false;
      this.frameSessions.hear(method, params, sessionId);
      (session as EventEmitter).emit(method, params);
      return true;
    }
    if (method === 'Target.attachedToTarget') return this.isAwaitingId;
    return method === 'Target.detachedFromTarget' && params.sessionId === this.sessionId;
  }
}
