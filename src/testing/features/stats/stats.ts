import { EventEmitter } from 'node:events';
import { now, roundMs } from '../../../shared/clock.js';
import { MASK } from '../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { briefly } from '../../../shared/values/briefly.js';
import { clip } from '../../../shared/values/json.js';
import { peek } from '../../../shared/values/peek.js';
import type { CallFailure, CallType, IpcCall } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';
import { Histogram } from './histogram.js';
import type { ChannelStats } from './outputs.js';

const MAX_CHANNELS = 10_000;
const MAX_ERROR_LENGTH = 300;

interface Tally {
  calls: number;
  errors: number;
  pending: number;
  lastError: string | null;
  lastErrorAt: number;
  durations: Histogram;
}

/** Counts and times every call, per channel. */
export class Stats extends EventEmitter<{ reset: [] }> {
  private readonly tallies = { invoke: new Map<string, Tally>(), send: new Map<string, Tally>() };
  private resetAt = 0;
  /** Calls that went uncounted because too many channels were in use. */
  dropped = 0;

  constructor(
    tap: IpcTap,
    private readonly redactor: Redactor,
  ) {
    super();
    tap.on('started', (call) => this.count(call));
    tap.on('ended', (call) => {
      const tally = this.tallyOf(call);
      if (!tally) return;
      tally.pending--;
      tally.durations.record(call.ms as number);
    });
    tap.on('failed', (call) => {
      const tally = this.tallyOf(call);
      if (!tally) return;
      tally.errors++;
      tally.lastError = this.errorText(call);
      tally.lastErrorAt = now();
    });
  }

  of(type: CallType, channel: string): ChannelStats | null {
    const tally = this.tallies[type].get(channel);
    return tally ? summarise(tally) : null;
  }

  /** By name, so an invoke and a send channel that share one are added up. */
  all(): [string, ChannelStats][] {
    const byName = new Map(this.tallies.invoke);
    for (const [channel, sent] of this.tallies.send) {
      const invoked = byName.get(channel);
      byName.set(channel, invoked ? sumOf(invoked, sent) : sent);
    }
    return Array.from(byName, ([channel, tally]) => [channel, summarise(tally)]);
  }

  reset(): void {
    for (const tallies of Object.values(this.tallies)) tallies.clear();
    this.resetAt = now();
    this.dropped = 0;
    this.emit('reset');
  }

  /** A call that ends after a reset must not skew the new figures. */
  private tallyOf({ type, channel, startedAt }: IpcCall): Tally | undefined {
    return startedAt > this.resetAt ? this.tallies[type].get(channel) : undefined;
  }

  private count(call: IpcCall): void {
    const { invoke, send, [call.type]: tallies } = this.tallies;
    let tally = tallies.get(call.channel);
    if (!tally) {
      if (invoke.size + send.size >= MAX_CHANNELS) return void this.dropped++;
      tally = newTally();
      tallies.set(call.channel, tally);
    }
    tally.calls++;
    tally.pending++;
  }

  private errorText({ channel, failure }: IpcCall): string {
    if (this.redactor.hidesChannel(channel)) return MASK;
    // Cloned, because a slice of a string keeps the whole of it in memory.
    return structuredClone(this.redactor.text(clip(describe(failure as CallFailure), MAX_ERROR_LENGTH)));
  }
}

function describe({ kind, error }: CallFailure): string {
  if (kind === 'threw') return briefly(error);
  const [code, detail, cause] = ['code', 'detail', 'error'].map((key) => peek(error, key));
  return (typeof code === 'string' ? `${code}: ` : '') + briefly(detail ?? cause ?? error);
}

function newTally(): Tally {
  return { calls: 0, errors: 0, pending: 0, lastError: null, lastErrorAt: 0, durations: new Histogram() };
}

function sumOf(a: Tally, b: Tally): Tally {
  return {
    ...(a.lastErrorAt > b.lastErrorAt ? a : b),
    calls: a.calls + b.calls,
    errors: a.errors + b.errors,
    pending: a.pending + b.pending,
    durations: Histogram.sumOf([a.durations, b.durations]),
  };
}

function summarise({ calls, errors, pending, lastError, durations }: Tally): ChannelStats {
  const timed = (ms: number): number | null => (durations.total === 0 ? null : roundMs(ms));
  return {
    calls,
    errors,
    errorRate: Number((errors / calls).toPrecision(3)),
    p50Ms: timed(durations.percentile(50)),
    p95Ms: timed(durations.percentile(95)),
    p99Ms: timed(durations.percentile(99)),
    maxMs: timed(durations.max),
    lastError,
    ...(pending > 0 && { pending }),
  };
}

/** A push has no handler in this process to time or to fail. */
export function pushStats(calls = 0): ChannelStats | null {
  return calls > 0 ? summarise({ ...newTally(), calls }) : null;
}
