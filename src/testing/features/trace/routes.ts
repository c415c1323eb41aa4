import { z } from 'zod';
import { CHANNEL_TYPES } from '../../../ipc/channelDefinitions.js';
import { ok } from '../../../ipc/envelope.js';
import { EventStream } from '../events/eventStream.js';
import { showEntry, traceTest } from './readTrace.js';
import { requireTraffic } from '../../core/ipc/requireTraffic.js';
import { choice, flag, text } from '../../core/routing/inputs.js';
import { logFilter } from '../logs/routes.js';
import { defineRoute } from '../../core/routing/route.js';
import { outputs } from '../../core/routing/outputs.js';
import { newest, paging, requireCursor } from '../../core/routing/paging.js';

const KEEP_TO_TYPE = 'Keep to another kind of message with ?type=invoke, send or receive.';

const traceFilter = {
  channel: text().optional().describe('Only this channel, in any case. A `*` at the end matches any rest.'),
  type: choice(CHANNEL_TYPES, { push: 'receive' }).optional().describe('Only this type of message.'),
  errors: flag().optional().describe('Only calls that threw, returned a failure or found no handler.'),
};

const trace = defineRoute({
  name: 'trace',
  method: 'GET',
  path: '/ipc/trace',
  summary: "Read the latest invokes, sends and pushes, the UI's own included, with arguments and results.",
  details:
    '`data: { entries: [{ seq, time, type, channel, window, args, result, ms }], cursor, dropped }`: the newest `limit`, oldest first. A push has the type `receive`. An entry may have `pending`, `error` or `fault`. `window` keeps to one page. See [The trace](debugging.md#the-trace).',
  input: z.object({ ...traceFilter, ...paging }),
  output: outputs.trace,
  example: { path: '/ipc/trace?limit=20' },
  handle({ since = 0, limit, ...filter }, { harness: { trace: recorded, redactor }, window, maxBytes }) {
    requireTraffic(filter.type && [filter.type], KEEP_TO_TYPE);
    const { cursor, oldestSeq } = recorded;
    requireCursor(since, cursor);
    const matches = recorded
      .entries()
      .filter(({ seq }) => seq > since)
      .filter(traceTest({ ...filter, window }));
    const dropped = Math.max(0, oldestSeq - 1 - since);
    return ok(newest(matches, { limit, maxBytes }, (entry) => showEntry(entry, redactor), { cursor, dropped }));
  },
});

const events = defineRoute({
  name: 'events',
  method: 'GET',
  path: '/dev/events',
  summary: 'Follow logs and IPC as they happen, as server-sent events. Use curl -N.',
  details:
    'Each `log` or `ipc` event holds an entry of `/dev/logs` or `/ipc/trace`, and each filter applies to its own kind. The stream ends after `timeout`, if that is given. See [Events](debugging.md#events).',
  input: z.object({
    only: choice(['logs', 'ipc'], { log: 'logs' }).optional().describe('Only this kind of event.'),
    ...logFilter,
    ...traceFilter,
  }),
  output: outputs.any,
  answers: 'events',
  example: { path: '/dev/events?timeout=2000' },
  handle(filter, { harness, window }) {
    if (filter.only !== 'logs') requireTraffic(filter.type && [filter.type], KEEP_TO_TYPE);
    return {
      ok: true,
      stream: (output, lastEventId) => void new EventStream(harness, { ...filter, window }, output, lastEventId),
    };
  },
});

export const trafficOperations = [trace, events];
