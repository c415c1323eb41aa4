import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { LEVEL_SYNONYMS, LEVELS, LOG_SOURCES } from '../../../shared/logBuffer.js';
import { choice, text } from '../../core/routing/inputs.js';
import { pageOf, paging } from '../../core/routing/paging.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { logsFeature } from './setup.js';

export const logFilter = {
  level: choice(LEVELS, LEVEL_SYNONYMS).optional().describe('This level and above.'),
  source: choice(LOG_SOURCES)
    .optional()
    .describe('Only this source. `command` is the output of what `run` has started.'),
  search: text().optional().describe('Every word must be in the message or the fields, in any case.'),
};

export const logEntry = z.looseObject({
  seq: z.number(),
  time: z.string(),
  times: z.number().optional(),
  firstTime: z.string().optional(),
  level: z.enum(LEVELS),
  source: z.enum(LOG_SOURCES),
  msg: z.string(),
});

const read = defineRoute('GET /dev/logs', {
  name: 'logs',
  summary: 'Read the logs of the main process and of every page, with errors and crashes.',
  details:
    "The newest `limit` entries, oldest first. It holds main's console, pino records with their fields, page consoles, uncaught errors, preload errors, failed loads and crashes. A pino field that has the name of one of the entry's own gets a leading `_`. `dropped` counts the entries after `since` that are no longer kept, and `omitted` the matches that `limit` left out. `window` keeps to one page. Under `run` the logs span restarts, and can be read while there is no app.",
  input: z.object({ ...paging, ...logFilter }),
  output: pageOf(logEntry),
  example: { path: '/dev/logs?limit=50' },
  handle: ({ since, limit, ...filter }, { get, window, maxBytes }) =>
    ok(get(logsFeature).page({ ...filter, window }, { since, limit, maxBytes })),
});

export const logsRoutes = featureRoutes(logsFeature, [read]);
