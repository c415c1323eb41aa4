import { z } from 'zod';
import { now } from '../../../shared/clock.js';
import type { Json } from '../../../shared/values/json.js';
import LOGPOINT_SOURCE from './logpoint.page.js?bundle';
import type { Hit } from './logpointProtocol.js';

const MAX_HITS_KEPT = 100;
const SAME_RUN_MS = 100;
/** Each hit takes a good part of a millisecond, so one in a hot loop must come to an end. */
export const MAX_HITS = 5000;

const keptHit = z.object({
  time: z.string(),
  window: z.number().optional(),
  value: z.custom<Json>().optional(),
  error: z.string().optional(),
});
type KeptHit = z.output<typeof keptHit>;

export const logpointEntry = z.object({
  id: z.number(),
  file: z.string(),
  line: z.number(),
  requestedLine: z.number().optional(),
  expression: z.string(),
  process: z.string(),
  window: z.number().optional(),
  count: z.number(),
  stopped: z.boolean().optional(),
  hits: keptHit.array(),
});

export class Logpoint {
  hits: KeptHit[] = [];
  count = 0;
  /** Where it is set: the main process, pages, or both for a file that they share. */
  readonly processes = new Set<'main' | 'renderer'>();
  /** How many functions its line has. */
  ranks = 1;
  private lastRank = 0;
  private lastHitAt = -Infinity;

  constructor(
    readonly id: number,
    readonly file: string,
    readonly line: number,
    readonly expression: string,
    private readonly requestedLine: number,
    /** The one page that it is for, if the caller named one. */
    readonly window?: number,
  ) {}

  get isSpent(): boolean {
    return this.count >= MAX_HITS;
  }

  /** The expression is code by design, and is known to be one whole expression. `built` has the running code's names. */
  statement(rank: number, built = this.expression): string {
    return `((id, rank, evaluate) => {${LOGPOINT_SOURCE}})(${this.id}, ${rank}, () => (${built}\n));`;
  }

  /**
   * On a line with several functions, it is for the outermost that knows the expression's variables. An inner one counts
   * too if it runs by itself, as a listener does, and not straight after the outer one, as the callback of `map` does.
   */
  record({ rank, value, error }: Hit, window: number | undefined): KeptHit | undefined {
    const isForInner = rank < this.ranks - 1 && error?.startsWith('ReferenceError');
    if (this.isSpent || isForInner) return undefined;
    const followsOuter = rank > this.lastRank && now() - this.lastHitAt < SAME_RUN_MS;
    this.lastHitAt = now();
    if (followsOuter) return undefined;
    this.lastRank = rank;
    this.count++;
    const hit = { time: new Date().toISOString(), window, value, error };
    this.hits = [...this.hits.slice(1 - MAX_HITS_KEPT), hit];
    return hit;
  }

  toJSON(): z.output<typeof logpointEntry> {
    const { id, file, line, requestedLine, expression, window, count, hits } = this;
    return {
      id,
      file,
      line,
      requestedLine: requestedLine === line ? undefined : requestedLine,
      expression,
      process: [...this.processes].join(' and '),
      window,
      count,
      stopped: this.isSpent || undefined,
      hits,
    };
  }
}
