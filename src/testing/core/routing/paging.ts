// What the logs, the trace and the network's log share.
import { z } from 'zod';
import { inBrief, usually } from './brief.js';
import { integer, words } from './inputs.js';

export const paging = {
  limit: integer(0).default(100).describe('How many entries, at most.'),
  since: integer(0).optional().describe('Only what came after this `cursor` of an earlier reply.'),
};

/** In brief it has no date. */
export const timeField = inBrief(z.string(), (time) => (time as string).replace(/^.*T/, ''));

const place = {
  cursor: z.number(),
  /** The entries after `since` that are no longer kept. */
  dropped: usually(z.number(), 0),
  omitted: z.number().optional(),
  hint: words().optional(),
};

export const pageOf = <Entry extends z.ZodType>(
  entry: Entry,
): z.ZodObject<{ entries: z.ZodArray<Entry> } & typeof place> => z.object({ entries: z.array(entry), ...place });
