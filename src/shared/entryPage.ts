// A part of the logs or of the trace, as a reply.
import { badOption } from './failure.js';
import type { RingBuffer } from './ringBuffer.js';

export type EntryPage<Entry> = { entries: Entry[]; cursor: number; dropped: number; omitted?: number; hint?: string };

export function requireCursor(since: number, cursor: number): void {
  if (since <= cursor) return;
  throw badOption(
    `since=${since} is past the newest entry, ${cursor}. It may be from before the app restarted.`,
    'Leave out since, and go on from the cursor in that reply.',
  );
}

/** For the rest of the reply. */
const ENVELOPE_BYTES = 250;

/** `matches` are those of the buffer's entries after `since` that pass a filter. `maxBytes` too takes from the oldest end. */
export function newest<Stored, Entry>(
  buffer: Pick<RingBuffer<Stored>, 'cursor' | 'droppedAfter'>,
  matches: Stored[],
  { since = 0, limit, maxBytes = Infinity }: { since?: number; limit: number; maxBytes?: number },
  show: (entry: Stored) => Entry,
): EntryPage<Entry> {
  const { cursor } = buffer;
  requireCursor(since, cursor);
  const wanted = matches.slice(Math.max(0, matches.length - limit)).map(show);
  let room = maxBytes - ENVELOPE_BYTES;
  const lastTooMany =
    room === Infinity
      ? -1
      : wanted.findLastIndex((entry) => (room -= Buffer.byteLength(JSON.stringify(entry)) + 1) < 0);
  const entries = wanted.slice(Math.max(0, Math.min(lastTooMany + 1, wanted.length - 1)));
  const omitted = matches.length - entries.length;
  const how = entries.length < wanted.length ? 'a larger maxBytes' : `limit=${matches.length}`;
  const hint = `${omitted} older entries match too. Get them with ${how}, or filter.`;
  return { entries, cursor, dropped: buffer.droppedAfter(since), ...(omitted > 0 && { omitted, hint }) };
}
