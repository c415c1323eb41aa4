// A part of the logs or of the trace, as a reply.
import { advice, option, sentences, type Caller, type Words } from './advice.js';
import { badOption } from './failure.js';
import type { RingBuffer } from './ringBuffer.js';
import { bytesOf } from './values/shrink.js';

export type EntryPage<Entry> = { entries: Entry[]; cursor: number; dropped: number; omitted?: number; hint?: Words };

/** Of a long list, for a first look. */
export const GLANCE_BYTES = 4000;

const AMOUNTS = ['limit', 'since', 'offset', 'pick', 'maxBytes'];

/** A request is a glance if it has no option, or is brief and names no amount. The Node client's never is. */
export function isGlance(query: URLSearchParams | undefined, caller: Caller | undefined, isBrief?: boolean): boolean {
  if (caller === 'client') return false;
  return isBrief ? !AMOUNTS.some((name) => query?.has(name)) : !query?.size;
}

export function requireCursor(since: number, cursor: number): void {
  if (since <= cursor) return;
  throw badOption(
    `since=${since} is past the newest entry, ${cursor}. It may be from before the app restarted.`,
    'Leave out since, and go on from the cursor in that reply.',
  );
}

/** For the rest of the reply. */
const ENVELOPE_BYTES = 300;

export interface Wanted {
  since?: number;
  limit: number;
  maxBytes?: number;
  isGlance?: boolean;
}

interface EntryKind<Stored, Entry> {
  /** For a glance that has no room for all entries. */
  shorten?(entry: Entry): Entry;
  /** Those that are left out are counted, so that a part is not taken for a clean whole. */
  isError?(entry: Stored): boolean;
}

/** `matches` are those of the buffer's entries after `since` that pass a filter. `maxBytes` too takes from the oldest end. */
export function newest<Stored, Entry>(
  buffer: Pick<RingBuffer<Stored>, 'cursor' | 'droppedAfter'>,
  matches: Stored[],
  { since = 0, limit, maxBytes = Infinity, isGlance }: Wanted,
  show: (entry: Stored) => Entry,
  { shorten, isError = () => false }: EntryKind<Stored, Entry> = {},
): EntryPage<Entry> {
  const { cursor } = buffer;
  requireCursor(since, cursor);
  const wanted = matches.slice(Math.max(0, matches.length - limit)).map(show);
  const room = (isGlance ? GLANCE_BYTES : maxBytes) - ENVELOPE_BYTES;
  const entries = lastThatFit(isGlance && shorten && bytesOf(wanted) > room ? wanted.map(shorten) : wanted, room);
  const isShortened = isGlance && bytesOf(entries) < bytesOf(wanted.slice(wanted.length - entries.length));

  const omitted = matches.length - entries.length;
  const errors = matches.slice(0, omitted).filter(isError).length;
  const how = !isGlance && entries.length < wanted.length ? 'a larger maxBytes' : option('limit', matches.length);
  const hint = sentences(
    omitted &&
      advice`${omitted} older entries match too${errors > 0 && ` (errors: ${errors})`}. Get them with ${how}, or filter.`,
    isShortened && advice`Long values are cut, unless you give ${option('limit', 'N')}.`,
  );
  return { entries, cursor, dropped: buffer.droppedAfter(since), omitted: omitted || undefined, hint };
}

/** At least one. */
function lastThatFit<Entry>(entries: Entry[], room: number): Entry[] {
  if (room === Infinity) return entries;
  const lastTooMany = entries.findLastIndex((entry) => (room -= bytesOf(entry) + 1) < 0);
  return entries.slice(Math.max(0, Math.min(lastTooMany + 1, entries.length - 1)));
}
