import { fail, toEnvelope, type Fail } from '../../../ipc/envelope.js';
import { registry } from '../../../main/registry.js';
import { encode } from '../../../shared/values/encode.js';
import type { Interception, InvokeHandler, IpcCall } from '../../core/ipc/ipcCall.js';
import type { FaultEntry } from './outputs.js';

export interface FaultSpec {
  channel: string;
  procedure?: string;
  delayMs?: number;
  /** A message to throw, or an envelope to answer with. */
  fail?: string | Fail;
  /** Boxed, since the reply may be `undefined`. */
  reply?: { value: unknown };
  times?: number;
}

export class Fault implements Interception {
  readonly name = 'fault';
  readonly hold?: Interception['hold'];
  readonly replace?: Interception['replace'];
  hits = 0;
  /** A function for each call that it is holding back, which lets that go on. */
  readonly holding = new Set<() => void>();

  constructor(readonly spec: FaultSpec) {
    if (spec.delayMs) this.hold = (proceed) => this.delay(proceed);
    if (spec.fail !== undefined || spec.reply) this.replace = (handler) => this.answer(handler);
  }

  toJSON(): FaultEntry {
    const { reply, times, ...spec } = this.spec;
    const left = times && times - this.hits;
    return {
      ...spec,
      reply: reply && encode(reply.value),
      times,
      left,
      holding: this.holding.size || undefined,
      hits: this.hits,
    };
  }

  private delay(proceed: () => void): void {
    const release = (): void => {
      clearTimeout(timer);
      if (this.holding.delete(release)) proceed();
    };
    const timer = setTimeout(release, this.spec.delayMs);
    this.holding.add(release);
  }

  /** What the page gets is what it would if this handler had failed or returned so itself. A send has no `handler`. */
  private answer(handler?: InvokeHandler): unknown {
    const { fail: failure, reply } = this.spec;
    const isEnveloped = handler && registry.originals.has(handler);
    if (reply) return isEnveloped ? toEnvelope(reply.value) : reply.value;
    if (typeof failure !== 'string' && handler) return failure;
    const message = typeof failure === 'string' ? failure : (failure as Fail).detail;
    if (isEnveloped) return fail('RUNTIME', message);
    throw Object.assign(new Error(message), {
      stack: `Error: ${message}\n    at a fault (see GET /ipc/faults)`,
    });
  }
}

const keyOf = (channel: string, procedure: unknown): string => JSON.stringify([channel, procedure]);

/** At most one for each channel, and one for each of its procedures. */
export class Faults {
  private readonly active = new Map<string, Fault>();
  /** Those that are used up or replaced, and were holding calls back then. */
  private retired: Fault[] = [];

  list(): FaultEntry[] {
    const all = [...this.active.values(), ...this.retired.filter(({ holding }) => holding.size > 0)];
    return all.map((fault) => fault.toJSON());
  }

  add(spec: FaultSpec): Fault {
    const fault = new Fault(spec);
    this.retire(spec);
    this.active.set(keyOf(spec.channel, spec.procedure), fault);
    return fault;
  }

  /** All that fit what is given. Calls that are being held back go on at once. */
  remove(channel?: string, procedure?: string): void {
    const isMeant = ({ spec }: Fault): boolean =>
      (channel ?? spec.channel) === spec.channel && (procedure ?? spec.procedure) === spec.procedure;
    for (const { spec, holding } of [...this.active.values(), ...this.retired].filter(isMeant)) {
      this.active.delete(keyOf(spec.channel, spec.procedure));
      for (const release of holding) setImmediate(release);
    }
    this.retired = this.retired.filter((fault) => !isMeant(fault));
  }

  /** The fault that a call meets, if any. Its procedure's goes before its channel's. */
  take({ channel, procedure, args }: IpcCall): Fault | undefined {
    if (this.active.size === 0) return undefined;
    // A caller who names the first argument as a procedure has settled any doubt about it.
    const name = procedure ?? (typeof args[0] === 'string' ? args[0] : undefined);
    const fault = this.active.get(keyOf(channel, name)) ?? this.active.get(keyOf(channel, undefined));
    if (fault && ++fault.hits === fault.spec.times) this.retire(fault.spec);
    return fault;
  }

  private retire({ channel, procedure }: FaultSpec): void {
    const key = keyOf(channel, procedure);
    const fault = this.active.get(key);
    this.active.delete(key);
    if (fault) this.retired = [...this.retired.filter(({ holding }) => holding.size > 0), fault];
  }
}
