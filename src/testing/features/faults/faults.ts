import { fail, toEnvelope, type Fail } from '../../../ipc/envelope.js';
import { registry } from '../../../main/registry.js';
import { encode } from '../../../shared/values/encode.js';
import type { InvokeHandler } from '../../core/ipc/invokeHandlers.js';
import type { IpcCall } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';

export interface FaultSpec {
  channel: string;
  delayMs?: number;
  /** A message to throw, or an envelope to answer with. */
  fail?: string | Fail;
  /** Boxed, since the reply may be `undefined`. */
  reply?: { value: unknown };
  times?: number;
}

export class Fault {
  hits = 0;
  private readonly delayed = new Set<() => void>();

  constructor(readonly spec: FaultSpec) {}

  /** Whether the app's own handler is left out. */
  get replacesHandler(): boolean {
    return this.spec.fail !== undefined || this.spec.reply !== undefined;
  }

  get holding(): number {
    return this.delayed.size;
  }

  /** Runs `work` after the delay, or when the fault is removed. */
  afterDelay(work: () => void): void {
    const release = (): void => {
      clearTimeout(timer);
      if (this.delayed.delete(release)) work();
    };
    const timer = setTimeout(release, this.spec.delayMs);
    this.delayed.add(release);
  }

  release(): void {
    for (const release of this.delayed) release();
  }

  /** What the page gets is what it would if this handler had failed or returned so itself. */
  around(handler: InvokeHandler): InvokeHandler {
    const { delayMs, fail: failure, reply } = this.spec;
    const isEnveloped = registry.originals.has(handler);
    return async (event, ...args) => {
      if (delayMs) await new Promise<void>((resolve) => this.afterDelay(resolve));
      if (reply) return isEnveloped ? toEnvelope(reply.value) : reply.value;
      if (typeof failure !== 'string') return failure ?? handler(event, ...args);
      if (isEnveloped) return fail('RUNTIME', failure);
      throw this.error();
    };
  }

  error(): Error {
    const { fail: failure } = this.spec;
    const error = new Error(typeof failure === 'string' ? failure : failure?.detail);
    return Object.assign(error, { stack: `Error: ${error.message}\n    at a fault (see GET /ipc/faults)` });
  }

  toJSON(): object {
    const { reply, times, ...spec } = this.spec;
    return {
      ...spec,
      reply: reply && encode(reply.value),
      times,
      left: times && times - this.hits,
      holding: this.holding || undefined,
      hits: this.hits,
    };
  }
}

/** At most one for each channel. They cost nothing while there are none. */
export class Faults {
  private readonly active = new Map<string, Fault>();
  /** Those that are used up too, since they may still hold calls back. */
  private readonly delaying = new Map<string, Fault[]>();

  constructor(private readonly tap: IpcTap) {}

  all(): Fault[] {
    const holding = [...this.delaying.values()].flat().filter((fault) => fault.holding > 0);
    return [...new Set([...this.active.values(), ...holding])];
  }

  add(spec: FaultSpec): Fault {
    const fault = new Fault(spec);
    this.active.set(spec.channel, fault);
    if (spec.delayMs) this.delaying.set(spec.channel, [...(this.delaying.get(spec.channel) ?? []).slice(-100), fault]);
    this.tap.faultFor = this.take;
    return fault;
  }

  /** Without a channel, all of them. Calls that are being delayed go on at once. */
  remove(channel?: string): Fault[] {
    const isMeant = (name: string): boolean => channel === undefined || name === channel;
    const removed = this.all().filter(({ spec }) => isMeant(spec.channel));
    for (const { spec } of removed) this.retire(spec.channel);
    for (const [name, faults] of this.delaying) {
      if (!isMeant(name)) continue;
      this.delaying.delete(name);
      for (const fault of faults) setImmediate(() => fault.release());
    }
    return removed;
  }

  private readonly take = ({ channel }: IpcCall): Fault | undefined => {
    const fault = this.active.get(channel);
    if (fault && ++fault.hits === fault.spec.times) this.retire(channel);
    return fault;
  };

  private retire(channel: string): void {
    this.active.delete(channel);
    if (this.active.size === 0) this.tap.faultFor = undefined;
  }
}
