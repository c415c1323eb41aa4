import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { advice, option } from '../../../shared/advice.js';
import { newest } from '../../../shared/entryPage.js';
import { requireTraffic } from '../../core/degradation.js';
import { pageOf, paging } from '../../core/routing/paging.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { showEntry, traceEntry, traceFilter, traceTest } from './readTrace.js';
import { traceFeature } from './setup.js';

export const KEEP_TO_TYPE = advice`Keep to another kind of message with ${option('type', 'invoke')}, send or receive.`;

const read = defineRoute('GET /ipc/trace', {
  name: 'trace',
  summary: "Read the latest invokes, sends and pushes, the UI's own included, with arguments and results.",
  details:
    'The newest `limit`, oldest first. A push has the type `receive`. `window` keeps to one page. See [The trace](trace.md).',
  input: z.object({ ...traceFilter, ...paging }),
  output: pageOf(traceEntry),
  example: { path: '/ipc/trace?limit=20' },
  handle({ since, limit, ...filter }, { get, redactor, window, maxBytes }) {
    requireTraffic(filter.type && [filter.type], KEEP_TO_TYPE);
    const { buffer } = get(traceFeature);
    const matches = buffer.after(since).filter(traceTest({ ...filter, window }));
    return ok(newest(buffer, matches, { since, limit, maxBytes }, (entry) => showEntry(entry, redactor)));
  },
});

export const traceRoutes = featureRoutes(traceFeature, [read]);
