/** Milliseconds since the process started. The first use of `performance` would add 2 ms to the app's start. */
export const now = (): number => process.uptime() * 1000;

/** A duration for a reply: whole milliseconds, or two digits below 10. */
export const roundMs = (ms: number): number => (ms < 10 ? Number(ms.toPrecision(2)) : Math.round(ms));
