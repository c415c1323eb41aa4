import type { Protocol } from 'devtools-protocol';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { EventEmitter } from 'node:events';
import type { SendCommand } from './commands.js';
import type { SharedDebugger } from './sharedDebugger.js';

/** The DevTools protocol session with a frame that runs in another process than the one around it. */
export class FrameSession extends EventEmitter<ProtocolMapping.Events> {
  private readonly unanswered = new Set<(error: Error) => void>();

  constructor(
    private readonly shared: SharedDebugger,
    readonly id: string,
    readonly parentId: string,
  ) {
    super();
  }

  readonly send: SendCommand = (method, ...[params]) => {
    const { promise, resolve, reject } = Promise.withResolvers<never>();
    this.unanswered.add(reject);
    this.shared
      .sendCommand(method, params, this.id)
      .then(resolve as () => void, reject)
      .finally(() => this.unanswered.delete(reject));
    return promise;
  };

  /** Chromium would leave its commands unanswered. */
  end(): void {
    for (const reject of this.unanswered) reject(new Error('The frame is gone.'));
  }
}

/** Those of one page. Chromium opens and closes them, once it has been asked for the first. */
export class FrameSessions {
  private readonly byId = new Map<string, FrameSession>();

  constructor(private readonly shared: SharedDebugger) {}

  async within(parentId: string): Promise<FrameSession[]> {
    const settings = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: 'iframe' }] };
    await this.shared.sendCommand('Target.setAutoAttach', settings, parentId);
    return [...this.byId.values()].filter((session) => session.parentId === parentId);
  }

  get(id: string): FrameSession | undefined {
    return this.byId.get(id);
  }

  /** For each event of the page's session, or of one of these. */
  hear(method: string, { sessionId = '' }: Partial<Protocol.Target.AttachedToTargetEvent>, from: string): void {
    if (method === 'Target.attachedToTarget') this.byId.set(sessionId, new FrameSession(this.shared, sessionId, from));
    else if (method === 'Target.detachedFromTarget') this.end(sessionId);
  }

  /** Ends a session, and all within it. */
  end(id: string): void {
    this.byId.get(id)?.end();
    this.byId.delete(id);
    for (const session of this.byId.values()) if (session.parentId === id) this.end(session.id);
  }
}
