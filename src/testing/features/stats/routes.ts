import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { HOOKS, requireHooks } from '../../core/degradation.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { channelStats } from './outputs.js';
import { statsFeature } from './setup.js';

const output = z.object({ handlers: z.record(z.string(), channelStats), dropped: z.number().optional() });

const readStats = defineRoute('GET /ipc/stats', {
  name: 'stats',
  summary: "Show calls, errors and latency for each channel, the UI's own calls included.",
  details:
    "`handlers` is by channel. A throw or a [returned failure](requests.md#replies) is an error, and `errorRate` runs from 0 to 1. An invoke and a send channel of one name are added up. Times are the handler's own, and percentiles are within 4%. `pending` appears while calls have not returned, and `dropped` counts calls on channels beyond the first 10,000.",
  output,
  answers: 'fields',
  handle(_input, { get }) {
    const stats = get(statsFeature);
    requireHooks(HOOKS.invokes, HOOKS.sends);
    return ok({ handlers: Object.fromEntries(stats.all()), dropped: stats.dropped || undefined });
  },
});

const resetStats = defineRoute('DELETE /ipc/stats', {
  name: 'resetStats',
  summary: 'Reset the stats.',
  details: 'Answers as `GET` would, with no handlers.',
  output,
  answers: 'fields',
  handle(input, context) {
    context.get(statsFeature).reset();
    return readStats.handle(input, context);
  },
});

export const statsRoutes = featureRoutes(statsFeature, [readStats, resetStats]);
