// What the logs and the trace share.
import { z } from 'zod';
import type { EntryPage } from '../../../shared/entryPage.js';
import { integer } from './inputs.js';

export const paging = {
  limit: integer(0).default(100).describe('How many entries, at most.'),
  since: integer(0).optional().describe('Only what came after this `cursor` of an earlier reply.'),
};

/** `dropped` counts the entries after `since` that are no longer kept. */
export const pageOf = <Entry>(entry: z.ZodType<Entry>): z.ZodType<EntryPage<Entry>> =>
  z.object({
    entries: entry.array(),
    cursor: z.number(),
    dropped: z.number(),
    omitted: z.number().optional(),
    hint: z.string().optional(),
  });
