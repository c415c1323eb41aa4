// What the logs and the trace share.
import { invalid } from '../../../shared/failure.js';
import { integer } from './inputs.js';

export const paging = {
  limit: integer(0).default(100).describe('How many entries, at most.'),
  since: integer(0).optional().describe('Only what came after this `cursor` of an earlier reply.'),
};

export function requireCursor(since: number, cursor: number): void {
  if (since <= cursor) return;
  throw invalid(
    'bad-option',
    `since=${since} is past the newest entry, ${cursor}. It may be from before the app restarted.`,
    'Leave out since, and go on from the cursor in that reply.',
  );
}

/** For the rest of the reply. */
const ENVELOPE_BYTES = 250;

/** `dropped` counts the entries after `since` that are no longer kept. `maxBytes` too takes from the oldest end. */
export function newest<Entry>(
  matches: Entry[],
  { limit, maxBytes = Infinity }: { limit: number; maxBytes?: number },
  show: (entry: Entry) => unknown,
  position: { cursor: number; dropped: number },
): object {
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
  return { entries, ...position, ...(omitted > 0 && { omitted, hint }) };
}
