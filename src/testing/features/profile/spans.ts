// Stretches of time, in microseconds of the monotonic clock that V8 and Chromium use in all of the app's processes.

export interface Span {
  from: number;
  to: number;
}

export const clock = (): number => Number(process.hrtime.bigint() / 1000n);

export const toMs = (microseconds: number): number => Math.round(microseconds / 1000);

/** How much of `within` they cover. What overlaps counts once. */
export function covered(spans: Span[], within: Span): number {
  let total = 0;
  let reached = within.from;
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const end = Math.min(to, within.to);
    total += Math.max(0, end - Math.max(from, reached));
    reached = Math.max(reached, end);
  }
  return total;
}
