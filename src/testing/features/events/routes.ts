import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { choice } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes, type Stream } from '../../core/routing/route.js';
import { logFilter } from '../logs/routes.js';
import { requireVisible, traceFilter } from '../trace/readTrace.js';
import { EventStream } from './eventStream.js';
import { eventsFeature } from './setup.js';

const events = defineRoute('GET /dev/events', {
  name: 'events',
  summary: 'Follow logs and IPC as they happen, as server-sent events. With curl, add -N.',
  details:
    'Each `log` or `ipc` event holds an entry of `/dev/logs` or `/ipc/trace`, and each filter applies to its own kind. The stream ends after `timeout`, if that is given. See [Events](trace.md#events).',
  input: z.object({
    only: choice(['logs', 'ipc'], { log: 'logs' }).optional().describe('Only this kind of event.'),
    ...logFilter,
    ...traceFilter,
  }),
  output: z.unknown(),
  answers: 'events',
  example: { path: '/dev/events?timeout=2000' },
  handle(filter, context) {
    if (filter.only !== 'logs') requireVisible(filter);
    const meant = { ...filter, window: context.window };
    return ok<Stream>((output, lastEventId) => void new EventStream(context, meant, output, lastEventId));
  },
});

export const eventsRoutes = featureRoutes(eventsFeature, [events]);
