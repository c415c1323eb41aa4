import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { HOOKS, requireHooks } from '../../core/degradation.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { channelStats, procedureFields } from './outputs.js';
import { statsFeature } from './setup.js';

const PROCEDURES_SHOWN = 30;

const handler = channelStats.extend({ ...procedureFields, omittedProcedures: z.number().optional() });
const output = z.object({ handlers: z.record(z.string(), handler), dropped: z.number().optional() });

const readStats = defineRoute('GET /ipc/stats', {
  name: 'stats',
  summary: "Show calls, errors and latency for each channel, the UI's own calls included.",
  gist: 'Calls, errors and latency by channel',
  details:
    "`handlers` is by channel. A throw or a [returned failure](requests.md#replies) is an error, and `errorRate` runs from 0 to 1. An invoke and a send channel of one name are added up. Times are the handler's own, and percentiles are within 4% before they are rounded. `pending` appears while calls have not returned, and `dropped` counts calls on channels beyond the first 10,000. A channel with [procedures](trace.md#procedures) lists up to 30, those with most errors and calls first. `omittedProcedures` counts the rest, which `GET /ipc/channels/CHANNEL` has.",
  output,
  answers: 'fields',
  handle(_input, { get }) {
    const stats = get(statsFeature);
    requireHooks(HOOKS.invokes, HOOKS.sends);
    const handlers = stats.all().map(([channel, figures]) => {
      const { procedures, droppedProcedures } = stats.proceduresOf(channel);
      const omittedProcedures = Math.max(0, (procedures?.length ?? 0) - PROCEDURES_SHOWN) || undefined;
      return [
        channel,
        { ...figures, procedures: procedures?.slice(0, PROCEDURES_SHOWN), omittedProcedures, droppedProcedures },
      ] as const;
    });
    return ok({ handlers: Object.fromEntries(handlers), dropped: stats.dropped || undefined });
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
