import { randomUUID } from 'node:crypto';
import type { IpcCall, Recorder, UnhandledCall } from './recorder.js';

const MAX_CALLS_KEPT = 100;

/** The IPC that one exposed function causes, as the main process sees it. */
export class Trail {
  readonly mark = randomUUID();
  /** What the function sent before its first `await`. */
  readonly calls: IpcCall[] = [];
  /** Whatever else the page sent meanwhile, which may or may not be the function's. */
  readonly others: IpcCall[] = [];
  unhandled?: UnhandledCall;
  /** The channel of a mark whose message has yet to arrive. */
  announced?: string;
  /** Resolves with a call of the function's whose result will never reach it. */
  readonly stranded = Promise.withResolvers<IpcCall>();

  constructor(readonly window: number) {}
}

/** Finds the calls of an exposed function, whose channels are not known ahead. The preload sends a mark before each. */
export class MarkedCalls {
  private readonly trails = new Map<string, Trail>();

  constructor(private readonly recorder: Recorder) {
    recorder.on('fromPreload', (window, message) => {
      if (message.kind !== 'mark') return;
      const trail = this.trails.get(message.mark);
      if (trail?.window === window) trail.announced = message.channel;
    });
    recorder.on('unhandled', (call) => {
      const owner = this.claim(call);
      if (owner) owner.unhandled ??= call;
    });
    recorder.on('unclonable', (call) => {
      for (const trail of this.trailsIn(call.window)) if (trail.calls.includes(call)) trail.stranded.resolve(call);
    });
  }

  async follow<Result>(window: number, work: (trail: Trail) => Promise<Result>): Promise<Result> {
    const trail = new Trail(window);
    this.trails.set(trail.mark, trail);
    this.recorder.claimers.add(this.noteCall);
    try {
      return await work(trail);
    } finally {
      this.trails.delete(trail.mark);
      if (this.trails.size === 0) this.recorder.claimers.delete(this.noteCall);
    }
  }

  private readonly noteCall = (call: IpcCall): void => {
    const owner = this.claim(call);
    if (owner) call.fromHarness = true;
    const lists = owner ? [owner.calls] : this.trailsIn(call.window).map(({ others }) => others);
    for (const list of lists) if (list.length < MAX_CALLS_KEPT) list.push(call);
  };

  private claim({ window, channel }: UnhandledCall): Trail | undefined {
    const owner = this.trailsIn(window).find(({ announced }) => announced === channel);
    if (owner) owner.announced = undefined;
    return owner;
  }

  private trailsIn(window: number): Trail[] {
    return [...this.trails.values()].filter((trail) => trail.window === window);
  }
}
