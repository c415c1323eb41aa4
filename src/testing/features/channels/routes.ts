import { z } from 'zod';
import { CHANNEL_TYPES, type ChannelType } from '../../../ipc/channelDefinitions.js';
import { ok } from '../../../ipc/envelope.js';
import { asCause } from '../effects/gatherEffects.js';
import { findDrift } from './doctor.js';
import { channelEntries, inputSchemaOf, listChannels } from './listing.js';
import { requireFeatures } from '../../core/degradation.js';
import { callThroughPage } from '../calls/ipcProxy.js';
import type { CallType } from '../../core/ipc/ipcCall.js';
import { batchOperation } from '../calls/routes.js';
import { argumentList, choice, effectOptions, flag, text, viaOption } from '../../core/routing/inputs.js';
import { defineRoute, type Route } from '../../core/routing/route.js';
import { outputs } from '../../core/routing/outputs.js';

const list = defineRoute({
  name: 'channels',
  method: 'GET',
  path: '/ipc/channels',
  summary: "List the app's channels, with descriptions, arguments and examples.",
  details:
    'Beside `ok`: `count`, `described`, `invoke`, `send` and `receive`, which count the filtered list, then `categories` and `channels: [{ channel, type, hasHandler, source, observedArgs, stats, description?, category?, args?, example?, prefer? }]`. The list has what is declared, what is registered now, and the pushes seen so far. [Discovery](discovery.md) explains the fields.',
  input: z.object({
    category: text().optional().describe('Only this category, in any case.'),
    search: text().optional().describe('Every word must be in the name or the description, in any case.'),
    described: flag().optional().describe('Only channels with, or without, a description.'),
    type: choice(CHANNEL_TYPES).optional().describe('Only this type.'),
  }),
  output: outputs.channels,
  answers: 'fields',
  handle(filter, { harness, address }) {
    const { catalog } = harness;
    const channels = listChannels(harness, address, filter);
    const countOf = (type: ChannelType): number => channels.filter((entry) => entry.type === type).length;
    return {
      ok: true,
      count: channels.length,
      described: channels.filter((entry) => entry.description).length,
      invoke: countOf('invoke'),
      send: countOf('send'),
      receive: countOf('receive'),
      dropped: harness.discovery.pushed.dropped || undefined,
      categories: [...new Set(catalog.all().flatMap((name) => catalog.describe(name).category ?? []))].sort(),
      channels,
    };
  },
});

const show = defineRoute({
  name: 'channel',
  method: 'GET',
  path: '/ipc/channels/CHANNEL',
  summary: 'Show one channel, with the JSON Schema of its input.',
  details:
    '`data` is an entry of the list, with `inputSchema` where `defineHandler` has a schema. A name of more than one type lists the others in `alsoTypes`.',
  input: z.object({ channel: text() }),
  output: outputs.channel,
  handle(input, { harness, address }) {
    const channel = harness.catalog.resolve(input.channel);
    const [type = 'invoke', ...others] = harness.catalog.typesOf(channel);
    return ok({
      ...channelEntries(harness, address, [{ channel, type }])[0],
      alsoTypes: others.length > 0 ? others : undefined,
      inputSchema: inputSchemaOf(harness, { channel, type }),
    });
  },
});

function callOperation(type: CallType, docs: Pick<Route, 'summary' | 'details' | 'example' | 'output'>): Route {
  return defineRoute({
    ...docs,
    name: type,
    method: 'POST',
    path: `/ipc/${type}/CHANNEL`,
    input: z.object({
      channel: text(),
      args: argumentList(),
      ...viaOption,
      ...effectOptions,
    }),
    body: 'arguments',
    handle: (call, { harness, window, deadline }) =>
      asCause(harness, deadline, call, (scope) => callThroughPage(harness, { ...call, type, window, deadline, scope })),
  });
}

const invoke = callOperation('invoke', {
  summary: "Invoke a channel from the page, and answer with the handler's result.",
  details:
    "The reply is the handler's envelope, or its value under `data`. `meta` has `via`, `window` and `ms`. After a throw, `meta.error` has the name, message, `code`, `cause` and main-side stack. `meta.hint` names a channel to prefer, or says that the bridge changed the arguments or [was skipped](discovery.md#how-a-call-reaches-its-handler).",
  output: outputs.any,
  example: { body: { args: ['first', 2] } },
});

const send = callOperation('send', {
  summary: 'Send a message from the page, and answer once the main process has it.',
  details:
    '`data` is `{ received: true }`, with `returnValue` if a listener set one at once, as for `sendSync`. A listener that throws at once makes it a `RUNTIME` failure with `meta.error`. An async listener is not waited for: what it throws later is in the logs.',
  output: outputs.receipt,
  example: { body: { args: [{ key: 'value' }] } },
});

const readStats = defineRoute({
  name: 'stats',
  method: 'GET',
  path: '/ipc/stats',
  summary: "Show calls, errors and latency for each channel, the UI's own calls included.",
  details:
    "Beside `ok`: `handlers: { CHANNEL: { calls, errors, errorRate, p50Ms, p95Ms, p99Ms, maxMs, lastError } }`. A throw or a [returned failure](requests.md#replies) is an error, and `errorRate` runs from 0 to 1. An invoke and a send channel of one name are added up. Times are the handler's own, and percentiles are within 4%. `pending` appears while calls have not returned, and `dropped` counts calls on channels beyond the first 10,000.",
  input: z.object({}),
  output: outputs.stats,
  answers: 'fields',
  handle(_input, { harness: { stats } }) {
    requireFeatures('invokes', 'sends');
    return { ok: true, handlers: Object.fromEntries(stats.all()), dropped: stats.dropped || undefined };
  },
});

const resetStats = defineRoute({
  name: 'resetStats',
  method: 'DELETE',
  path: '/ipc/stats',
  summary: 'Reset the stats.',
  details: 'Answers as `GET` would, with no handlers.',
  input: z.object({}),
  output: outputs.stats,
  answers: 'fields',
  handle(input, context) {
    context.harness.stats.reset();
    for (const pushed of context.harness.discovery.pushed.values()) pushed.calls = 0;
    return readStats.handle(input, context);
  },
});

const doctor = defineRoute({
  name: 'doctor',
  method: 'GET',
  path: '/ipc/doctor',
  summary: 'Find the drift between the channels that are declared, handled, called and described.',
  details:
    '`data: { findings: [{ kind, channel, detail, recovery }] }`. [Discovery](discovery.md#the-doctor) lists the kinds. `dropped` counts stray calls that were forgotten to make room.',
  input: z.object({}),
  output: outputs.doctor,
  handle(_input, { harness }) {
    requireFeatures('invokes', 'sends', 'earlier-handlers', 'unhandled-invokes');
    return ok({ findings: findDrift(harness), dropped: harness.discovery.unhandled.dropped || undefined });
  },
});

export const channelOperations = [list, show, invoke, send, batchOperation, readStats, resetStats, doctor];
