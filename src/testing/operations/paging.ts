// What the logs and the trace share.
import { invalid } from '../failure.js';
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

/** `dropped` counts the entries after `since` that are no longer kept. */
export function newest<Entry>(
  matches: Entry[],
  limit: number,
  show: (entry: Entry) => unknown,
  position: { cursor: number; dropped: number },
): object {
  const omitted = Math.max(0, matches.length - limit);
  const page = { entries: matches.slice(omitted).map(show), ...position };
  const hint = `${omitted} older entries match too. Get them with limit=${matches.length}, or filter.`;
  return omitted > 0 ? { ...page, omitted, hint } : page;
}
