import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { LEVELS, SOURCES } from './logBuffer.js';
import { choice, text } from '../../core/routing/inputs.js';
import { defineRoute } from '../../core/routing/route.js';
import { outputs } from '../../core/routing/outputs.js';
import { newest, paging, requireCursor } from '../../core/routing/paging.js';

export const logFilter = {
  level: choice(LEVELS, { warning: 'warn' }).optional().describe('This level and above.'),
  source: choice(SOURCES).optional().describe('Only this side.'),
  search: text().optional().describe('Every word must be in the message or the fields, in any case.'),
};

const read = defineRoute({
  name: 'logs',
  method: 'GET',
  path: '/dev/logs',
  summary: 'Read the logs of the main process and of every page, with errors and crashes.',
  details:
    "`data: { entries: [{ seq, time, level, source, msg, … }], cursor, dropped }`: the newest `limit` entries, oldest first. It holds main's console, pino records with their fields, page consoles, uncaught errors, preload errors, failed loads and crashes. A pino field that has the name of one of the entry's own gets a leading `_`. `dropped` counts the entries after `since` that are no longer kept, and `omitted` the matches that `limit` left out. `window` keeps to one page.",
  input: z.object({ ...paging, ...logFilter }),
  output: outputs.logs,
  example: { path: '/dev/logs?limit=50' },
  handle({ since = 0, limit, ...filter }, { harness: { logs }, window, maxBytes }) {
    requireCursor(since, logs.cursor);
    const position = { cursor: logs.cursor, dropped: logs.droppedAfter(since) };
    return ok(
      newest(
        logs.matching({ ...filter, window }, since),
        { limit, maxBytes },
        ({ json }) => JSON.parse(json),
        position,
      ),
    );
  },
});

export const logOperations = [read];
