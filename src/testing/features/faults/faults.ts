import { fail, toEnvelope, type Fail } from '../../../ipc/envelope.js';
import { registry } from '../../../main/registry.js';
import { encode } from '../../../shared/values/encode.js';
import { CountedFault, FaultSet } from '../../core/faultSet.js';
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

const keyOf = (channel: string, procedure: unknown): string => JSON.stringify([channel, procedure]);

export class Fault extends CountedFault<FaultSpec> implements Interception {
  readonly name = 'fault';
  readonly hold?: Interception['hold'];
  readonly replace?: Interception['replace'];

  constructor(spec: FaultSpec) {
    super(keyOf(spec.channel, spec.procedure), spec);
    if (spec.delayMs) this.hold = (proceed) => this.delay(proceed);
    if (spec.fail !== undefined || spec.reply) this.replace = (handler) => this.answer(handler);
  }

  toJSON(): FaultEntry {
    const { spec } = this;
    return { ...spec, reply: spec.reply && encode(spec.reply.value), ...this.counts };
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

/** At most one for each channel, and one for each of its procedures. */
export class Faults extends FaultSet<Fault> {
  list(): FaultEntry[] {
    return this.all().map((fault) => fault.toJSON());
  }

  add(spec: FaultSpec): Fault {
    return this.put(new Fault(spec));
  }

  /** All that fit what is given. */
  remove(channel?: string, procedure?: string): void {
    this.removeWhere(
      ({ spec }) => (channel ?? spec.channel) === spec.channel && (procedure ?? spec.procedure) === spec.procedure,
    );
  }

  /** The fault that a call meets, if any. Its procedure's goes before its channel's. */
  take({ channel, procedure, args }: IpcCall): Fault | undefined {
    if (this.active.size === 0) return undefined;
    // A caller who names the first argument as a procedure has settled any doubt about it.
    const name = procedure ?? (typeof args[0] === 'string' ? args[0] : undefined);
    return this.hit(this.active.get(keyOf(channel, name)) ?? this.active.get(keyOf(channel, undefined)));
  }
}
