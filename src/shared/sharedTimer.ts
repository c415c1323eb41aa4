// One timer for all deadlines. In Electron each `setTimeout` wakes another thread, and nearly every deadline is called off.
import { now } from './clock.js';

interface Alarm {
  at: number;
  ring(): void;
}

const alarms = new Set<Alarm>();
let timer: NodeJS.Timeout | undefined;
let timerAt = Infinity;

/** Calls `ring` no sooner than `at`, on the clock of `now`. The result calls it off. */
export function runAt(at: number, ring: () => void): () => void {
  const alarm = { at, ring };
  alarms.add(alarm);
  if (at < timerAt) wakeAt(at);
  return () => void alarms.delete(alarm);
}

function wakeAt(at: number): void {
  clearTimeout(timer);
  timerAt = at;
  // Timers round down, and count from the start of the tick.
  timer = setTimeout(ringDue, Math.max(0, Math.ceil(at - now())) + 1).unref();
}

function ringDue(): void {
  const time = now();
  const due: Alarm[] = [];
  let next = (timerAt = Infinity);
  for (const alarm of alarms) {
    if (alarm.at <= time) due.push(alarm);
    else next = Math.min(next, alarm.at);
  }
  if (next < Infinity) wakeAt(next);
  for (const alarm of due.sort((one, other) => one.at - other.at)) if (alarms.delete(alarm)) alarm.ring();
}
