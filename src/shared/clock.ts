/** Milliseconds since the process started. The first use of `performance` would add 2 ms to the app's start. */
export const now = (): number => process.uptime() * 1000;

export const roundMs = (ms: number): number => Math.round(ms * 1000) / 1000;
