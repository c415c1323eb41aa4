import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { LEVEL_SYNONYMS, LEVELS, LOG_SOURCES } from '../../../shared/logBuffer.js';
import { usually } from '../../core/routing/brief.js';
import { windowField } from '../../core/routing/envelope.js';
import { choice, text } from '../../core/routing/inputs.js';
import { pageOf, paging, timeField } from '../../core/routing/paging.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { logsFeature } from './setup.js';

/** For a line of a page that is busy. */
const CATCH_UP_MS = 1200;

export const logFilter = {
  level: choice(LEVELS, LEVEL_SYNONYMS).optional().describe('This level and above.'),
  source: choice(LOG_SOURCES)
    .optional()
    .describe('Only this source. `command` is the output of what `run` has started.'),
  search: text().optional().describe('Every word must be in the message or the fields, in any case.'),
};

export const logEntry = z.looseObject({
  seq: z.number(),
  time: timeField,
  times: z.number().optional(),
  firstTime: z.string().optional(),
  level: usually(z.enum(LEVELS), 'info'),
  source: usually(z.enum(LOG_SOURCES), 'main'),
  window: windowField,
  from: z.unknown().optional(),
  msg: z.string(),
  at: z.unknown().optional(),
});

const read = defineRoute('GET /dev/logs', {
  name: 'logs',
  summary: 'Read the logs of every process, page and worker, with errors and crashes.',
  gist: 'Logs of all processes',
  details:
    "The newest `limit` entries, oldest first, or with no option [the newest 4 KB](requests.md#long-lists). It holds what main, its threads and utility processes print, JSON records with their fields, the consoles of pages and their workers, uncaught errors, preload errors, failed loads and crashes. `from` names a worker or a utility process. Repeats are one entry with `times`, under the newest one's `seq`. The nested values of a page's object are read just after the call. A record's field that has the name of one of the entry's own gets a leading `_`. `dropped` counts the entries after `since` that are no longer kept, and `omitted` the matches that `limit` left out. `window` keeps to one page. Under `run` the logs span restarts, and can be read while there is no app.",
  input: z.object({ ...paging, ...logFilter }),
  output: pageOf(logEntry),
  example: { path: '/dev/logs?limit=50' },
  async handle({ since, limit, ...filter }, { get, window, maxBytes, isGlance, deadline }) {
    const logs = get(logsFeature);
    await deadline.within(CATCH_UP_MS).wait(logs.caughtUp());
    return ok(logs.page({ ...filter, window }, { since, limit, maxBytes, isGlance }));
  },
});

export const logsRoutes = featureRoutes(logsFeature, [read]);
