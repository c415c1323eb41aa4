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
import type { ChannelStats, ProcedureFields } from './outputs.js';

const MAX_CHANNELS = 10_000;
const MAX_PROCEDURES = 5000;
const MAX_PROCEDURES_A_CHANNEL = 500;
const MAX_ERROR_LENGTH = 300;

type Counted = Pick<IpcCall, 'type' | 'channel' | 'procedure'>;

interface Tally {
  calls: number;
  errors: number;
  pending: number;
  lastError: string | null;
  lastErrorAt: number;
  durations: Histogram;
}

/** Counts and times every call, per channel and per procedure. */
export class Stats extends EventEmitter<{ reset: [] }> {
  private readonly tallies = { invoke: new Map<string, Tally>(), send: new Map<string, Tally>() };
  private readonly procedures = new Map<string, { tallies: Map<string, Tally>; dropped: number }>();
  private procedureCount = 0;
  private resetAt = 0;
  /** Calls that went uncounted because too many channels were in use. */
  dropped = 0;

  constructor(
    tap: IpcTap,
    private readonly redactor: Redactor,
  ) {
    super();
    tap.on('started', (call) => this.count(call, countStart));
    tap.on('ended', (call) => this.update(call, countEnd));
    tap.on('answeredLate', (call, earlierMs) =>
      this.update(call, ({ durations }) => durations.lengthen(earlierMs, call.ms as number)),
    );
    tap.on('failed', (call) => {
      const text = this.errorText(call, describe(call.failure as CallFailure));
      this.update(call, (tally) => countError(tally, text));
    });
    tap.on('unsent', (call) =>
      this.count(call, (tally) => {
        tally.calls++;
        countError(tally, call.error);
      }),
    );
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

  /** Those with most errors, and then most calls, come first. */
  proceduresOf(channel: string): ProcedureFields {
    const known = this.procedures.get(channel);
    if (!known) return {};
    const procedures = Array.from(known.tallies, ([name, tally]) => ({
      name: this.redactor.text(name),
      stats: summarise(tally),
    }));
    procedures.sort((a, b) => b.stats.errors - a.stats.errors || b.stats.calls - a.stats.calls);
    return { procedures, droppedProcedures: known.dropped || undefined };
  }

  reset(): void {
    this.procedures.clear();
    this.procedureCount = 0;
    for (const tallies of Object.values(this.tallies)) tallies.clear();
    this.resetAt = now();
    this.dropped = 0;
    this.emit('reset');
  }

  /** A call that ends after a reset must not skew the new figures. */
  private update(call: IpcCall, change: (tally: Tally, call: IpcCall) => void): void {
    const { type, channel, procedure, startedAt } = call;
    const tally = startedAt > this.resetAt ? this.tallies[type].get(channel) : undefined;
    if (!tally) return;
    change(tally, call);
    const own = procedure !== undefined && this.procedures.get(channel)?.tallies.get(procedure);
    if (own) change(own, call);
  }

  private count({ type, channel, procedure }: Counted, change: (tally: Tally) => void): void {
    const { invoke, send, [type]: tallies } = this.tallies;
    let tally = tallies.get(channel);
    if (!tally) {
      if (invoke.size + send.size >= MAX_CHANNELS) return void this.dropped++;
      tally = newTally();
      tallies.set(channel, tally);
    }
    change(tally);
    const own = procedure !== undefined && this.procedureTally(channel, procedure);
    if (own) change(own);
  }

  private procedureTally(channel: string, procedure: string): Tally | undefined {
    const known = this.procedures.get(channel) ?? { tallies: new Map<string, Tally>(), dropped: 0 };
    if (known.tallies.has(procedure)) return known.tallies.get(procedure);
    this.procedures.set(channel, known);
    if (known.tallies.size >= MAX_PROCEDURES_A_CHANNEL || this.procedureCount >= MAX_PROCEDURES)
      return void known.dropped++;
    this.procedureCount++;
    return known.tallies.set(procedure, newTally()).get(procedure);
  }

  private errorText({ channel, procedure }: Counted, text: string): string {
    if (this.redactor.hidesChannel(channel) || this.redactor.hidesChannel(procedure ?? channel)) return MASK;
    // Cloned, because a slice of a string keeps the whole of it in memory.
    return structuredClone(this.redactor.text(clip(text, MAX_ERROR_LENGTH)));
  }
}

function countStart(tally: Tally): void {
  tally.calls++;
  tally.pending++;
}

function countEnd(tally: Tally, { answer, ms }: IpcCall): void {
  tally.pending--;
  if (answer !== 'abandoned') tally.durations.record(ms as number);
}

function countError(tally: Tally, text: string): void {
  tally.errors++;
  tally.lastError = text;
  tally.lastErrorAt = now();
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
