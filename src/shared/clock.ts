/** Milliseconds since the process started. The first use of `performance` would add 2 ms to the app's start. */
export const now = (): number => process.uptime() * 1000;

/** A duration for a reply: whole milliseconds, or two digits below 10. */
export const roundMs = (ms: number): number => (ms < 10 ? Number(ms.toPrecision(2)) : Math.round(ms));

/** Less is the rounding of `Date.now()`. More is a sleep, or a clock that has been set. */
const MAX_DRIFT_MS = 5;
let offset = 0;

/** The date of a moment that `now` gave. It reads the same each time. */
export function isoTimeOf(moment: number): string {
  const current = Date.now() - now();
  if (Math.abs(current - offset) > MAX_DRIFT_MS) offset = current;
  return new Date(offset + moment).toISOString();
}
