import { z } from 'zod';
import { ok } from '../../ipc/envelope.js';
import { invalid } from '../failure.js';
import { LEVELS, SOURCES } from '../logs/logBuffer.js';
import { choice, integer, text } from './inputs.js';
import { defineOperation } from './operation.js';

const read = defineOperation({
  method: 'GET',
  path: '/dev/logs',
  summary: 'Read the logs of the main process and of every page, with errors and crashes.',
  details:
    "`data: { entries: [{ seq, time, level, source, msg, … }], cursor, dropped }`: the newest `limit` entries, oldest first. It holds main's console, pino records with their fields, page consoles, uncaught errors, preload errors, failed loads and crashes. A pino field that has the name of one of the entry's own gets a leading `_`. `dropped` counts the entries after `since` that are no longer kept, and `omitted` the matches that `limit` left out. `window` keeps to one page.",
  input: z.object({
    limit: integer(0).default(100).describe('How many entries, at most.'),
    level: choice(LEVELS, { warning: 'warn' }).optional().describe('This level and above.'),
    source: choice(SOURCES).optional().describe('Only this side.'),
    search: text().optional().describe('Every word must be in the message or the fields, in any case.'),
    since: integer(0).optional().describe('Only what came after this `cursor` of an earlier reply.'),
  }),
  example: { path: '/dev/logs?limit=50' },
  handle(query, { harness: { logs }, window }) {
    if (query.since !== undefined && query.since > logs.cursor) {
      throw invalid(
        'bad-option',
        `since=${query.since} is past the newest entry, ${logs.cursor}. It may be from before the app restarted.`,
        'Leave out since, and go on from the cursor in that reply.',
      );
    }
    const { omitted, ...page } = logs.read({ ...query, window });
    const hint = `${omitted} older entries match too. Get them with limit=${query.limit + omitted}, or filter.`;
    return ok(omitted > 0 ? { ...page, omitted, hint } : page);
  },
});

export const logOperations = [read];
