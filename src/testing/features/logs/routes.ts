import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { PROCESSES } from '../../../shared/processes.js';
import { choice, text } from '../../core/routing/inputs.js';
import { newest, pageOf, paging } from '../../core/routing/paging.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { LEVELS } from './logBuffer.js';
import { logsFeature } from './setup.js';

export const logFilter = {
  level: choice(LEVELS, { warning: 'warn' }).optional().describe('This level and above.'),
  source: choice(PROCESSES).optional().describe('Only this side.'),
  search: text().optional().describe('Every word must be in the message or the fields, in any case.'),
};

export const logEntry = z.looseObject({
  seq: z.number(),
  time: z.string(),
  level: z.enum(LEVELS),
  source: z.enum(PROCESSES),
  msg: z.string(),
});

const read = defineRoute('GET /dev/logs', {
  name: 'logs',
  summary: 'Read the logs of the main process and of every page, with errors and crashes.',
  details:
    "The newest `limit` entries, oldest first. It holds main's console, pino records with their fields, page consoles, uncaught errors, preload errors, failed loads and crashes. A pino field that has the name of one of the entry's own gets a leading `_`. `dropped` counts the entries after `since` that are no longer kept, and `omitted` the matches that `limit` left out. `window` keeps to one page.",
  input: z.object({ ...paging, ...logFilter }),
  output: pageOf(logEntry),
  example: { path: '/dev/logs?limit=50' },
  handle({ since = 0, limit, ...filter }, { get, window, maxBytes }) {
    const logs = get(logsFeature);
    const matches = logs.matching({ ...filter, window }, since);
    return ok(newest(logs.buffer, matches, { since, limit, maxBytes }, ({ json }) => JSON.parse(json)));
  },
});

export const logsRoutes = featureRoutes(logsFeature, [read]);
