import { messageOf } from '../../ipc/envelope.js';
import { now } from '../clock.js';
import { MASK } from '../secrets/maskText.js';
import type { Redactor } from '../secrets/redactor.js';
import { clip } from '../values/json.js';
import { Histogram } from './histogram.js';
import type { CallFailure, IpcCall, Recorder } from './recorder.js';

const MAX_CHANNELS = 10_000;
const MAX_ERROR_LENGTH = 300;

export interface ChannelStats {
  calls: number;
  errors: number;
  errorRate: number;
  /** Null until a call has finished. */
  p50Ms: number | null;
  p95Ms: number | null;
  p99Ms: number | null;
  maxMs: number | null;
  lastError: string | null;
  /** Calls whose handler has not returned. Absent when there are none. */
  pending?: number;
}

interface Tally {
  calls: number;
  errors: number;
  pending: number;
  lastError: string | null;
  durations: Histogram;
}

export const roundMs = (ms: number): number => Math.round(ms * 1000) / 1000;

/** Counts and times every call, per channel. */
export class Stats {
  private readonly tallies = new Map<string, Tally>();
  private resetAt = 0;
  /** Calls that went uncounted because too many channels were in use. */
  dropped = 0;

  constructor(
    recorder: Recorder,
    private readonly redactor: Redactor,
  ) {
    recorder.on('started', (call) => this.count(call));
    recorder.on('ended', (call) => {
      const tally = this.tallyOf(call);
      if (!tally) return;
      tally.pending--;
      tally.durations.record(call.ms as number);
    });
    recorder.on('failed', (call) => {
      const tally = this.tallyOf(call);
      if (!tally) return;
      tally.errors++;
      tally.lastError = this.errorText(call);
    });
  }

  of(channel: string): ChannelStats | null {
    const tally = this.tallies.get(channel);
    return tally ? summarise(tally) : null;
  }

  all(): [string, ChannelStats][] {
    return Array.from(this.tallies, ([channel, tally]) => [channel, summarise(tally)]);
  }

  reset(): void {
    this.tallies.clear();
    this.resetAt = now();
    this.dropped = 0;
  }

  /** A call that ends after a reset must not skew the new figures. */
  private tallyOf({ channel, startedAt }: IpcCall): Tally | undefined {
    return startedAt > this.resetAt ? this.tallies.get(channel) : undefined;
  }

  private count(call: IpcCall): void {
    let tally = this.tallies.get(call.channel);
    if (!tally) {
      if (this.tallies.size >= MAX_CHANNELS) return void this.dropped++;
      tally = { calls: 0, errors: 0, pending: 0, lastError: null, durations: new Histogram() };
      this.tallies.set(call.channel, tally);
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
  if (kind === 'threw') return messageOf(error);
  const { code, detail, error: cause } = error as Record<string, unknown>;
  return (typeof code === 'string' ? `${code}: ` : '') + messageOf(detail ?? cause ?? error);
}

function summarise({ calls, errors, pending, lastError, durations }: Tally): ChannelStats {
  const timed = (ms: number): number | null => (durations.isEmpty ? null : roundMs(ms));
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
  return calls > 0 ? summarise({ calls, errors: 0, pending: 0, lastError: null, durations: new Histogram() }) : null;
}
