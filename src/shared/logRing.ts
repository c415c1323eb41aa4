import { folded, lastRepeats } from './logRepeats.js';
import { RingBuffer } from './ringBuffer.js';

/** It stands for the `times` entries up to the number `seq`. */
interface Repeated {
  seq: number;
  times: number;
  json: string;
}

/**
 * The newest log entries. A repeat takes a number of its own, so no cursor can miss it, but no room: it is folded into
 * the entry before it.
 */
export class LogRing<Entry extends Repeated> {
  /** The number of the newest entry. */
  cursor = 0;
  private readonly slots: RingBuffer<Entry>;

  constructor(maxEntries: number, maxBytes: number) {
    this.slots = new RingBuffer(maxEntries, maxBytes);
  }

  add(entry: Entry, mayFold: boolean): void {
    const { slots } = this;
    this.cursor = entry.seq;
    const last = mayFold ? slots.newest : undefined;
    const json = folded(last?.json, entry.json);
    if (!last || !json) return slots.add({ ...entry }, entry.json.length);
    slots.grow(slots.cursor, json.length - last.json.length);
    Object.assign(last, entry, { json, times: last.times + entry.times });
  }

  /** Counts entries as dropped unseen, and with them all that are older. */
  skip(count: number): void {
    this.slots.skip(0);
    this.cursor += count;
  }

  /** Oldest first. Repeats count only if they came after `since`. */
  after(since = 0): Entry[] {
    const { slots, cursor } = this;
    const entries = slots.after(slots.cursor - (cursor - since)).filter(({ seq }) => seq > since);
    const [first] = entries;
    if (first && first.seq - first.times < since)
      entries[0] = { ...first, times: first.seq - since, json: lastRepeats(first.json, first.seq - since) };
    return entries;
  }

  /** How many of the entries after `since` are no longer kept. */
  droppedAfter(since: number): number {
    const { oldestKept } = this.slots;
    return Math.max(0, (oldestKept ? oldestKept.seq - oldestKept.times : this.cursor) - since);
  }

  rewrite(change: (json: string) => string): void {
    const { slots } = this;
    const entries = slots.after();
    const firstSlot = slots.cursor - entries.length + 1;
    for (const [index, entry] of entries.entries()) {
      const { length } = entry.json;
      entry.json = change(entry.json);
      slots.grow(firstSlot + index, entry.json.length - length);
    }
  }
}
