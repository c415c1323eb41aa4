const SMALLEST_MS = 0.001;
const GROWTH = 1.08;
/** Reaches past one hour. */
const BUCKETS = 290;

const bucketOf = (ms: number): number =>
  Math.min(Math.floor(Math.log(Math.max(ms, SMALLEST_MS) / SMALLEST_MS) / Math.log(GROWTH)), BUCKETS - 1);

/** Durations in a fixed 1.2 KB, with percentiles within 4%. Node's own histogram takes about 390 KB. */
export class Histogram {
  private readonly counts = new Uint32Array(BUCKETS);
  total = 0;
  private min = Infinity;
  max = 0;

  record(ms: number): void {
    (this.counts[bucketOf(ms)] as number)++;
    this.total++;
    this.min = Math.min(this.min, ms);
    this.max = Math.max(this.max, ms);
  }

  /** For a duration that was recorded, and has turned out to be longer. */
  lengthen(fromMs: number, toMs: number): void {
    (this.counts[bucketOf(fromMs)] as number)--;
    if (--this.total === 0) this.min = Infinity;
    this.record(toMs);
  }

  static sumOf(parts: Histogram[]): Histogram {
    const sum = new Histogram();
    for (const { counts, total, min, max } of parts) {
      counts.forEach((count, bucket) => ((sum.counts[bucket] as number) += count));
      sum.total += total;
      sum.min = Math.min(sum.min, min);
      sum.max = Math.max(sum.max, max);
    }
    return sum;
  }

  percentile(percent: number): number {
    let toSkip = Math.ceil((this.total * percent) / 100);
    const bucket = this.counts.findIndex((count) => (toSkip -= count) <= 0);
    return Math.min(Math.max(SMALLEST_MS * GROWTH ** (bucket + 0.5), this.min), this.max);
  }
}
