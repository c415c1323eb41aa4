import { z } from 'zod';
import type { ChannelType } from '../../../ipc/channelDefinitions.js';
import { ok } from '../../../ipc/envelope.js';
import { HOOKS, requireHooks } from '../../core/degradation.js';
import { text } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { findDrift } from './doctor.js';
import { channelEntries, channelFilter, inputSchemaOf, listChannels } from './listing.js';
import { channelEntry, finding, type ChannelEntry } from './outputs.js';
import { channelsFeature } from './setup.js';

const list = defineRoute('GET /ipc/channels', {
  name: 'channels',
  summary: "List the app's channels, with descriptions, arguments and examples.",
  details:
    'The counts are of the filtered list. The list has what is declared, what is registered now, and the pushes seen so far. [Discovery](discovery.md) explains the fields.',
  input: channelFilter,
  output: z.object({
    count: z.number(),
    described: z.number(),
    invoke: z.number(),
    send: z.number(),
    receive: z.number(),
    dropped: z.number().optional(),
    categories: z.string().array(),
    channels: channelEntry.array(),
  }),
  answers: 'fields',
  handle(filter, context) {
    const catalog = context.get(channelsFeature);
    const channels = listChannels(context, filter);
    const countOf = (type: ChannelType): number => channels.filter((entry) => entry.type === type).length;
    return ok({
      count: channels.length,
      described: channels.filter((entry) => entry.description).length,
      invoke: countOf('invoke'),
      send: countOf('send'),
      receive: countOf('receive'),
      dropped: catalog.discovery.dropped.pushed || undefined,
      categories: [...new Set(catalog.all().flatMap((name) => catalog.describe(name).category ?? []))].sort(),
      channels,
    });
  },
});

const show = defineRoute('GET /ipc/channels/CHANNEL', {
  name: 'channel',
  summary: 'Show one channel, with the JSON Schema of its input.',
  details:
    '`data` is an entry of the list, with `inputSchema` where `defineHandler` has a schema. A name of more than one type lists the others in `alsoTypes`.',
  input: z.object({ channel: text() }),
  output: channelEntry.extend({
    inputSchema: z.record(z.string(), z.unknown()).optional(),
    alsoTypes: z.string().array().optional(),
  }),
  handle(input, context) {
    const catalog = context.get(channelsFeature);
    const channel = catalog.resolve(input.channel);
    const [type = 'invoke', ...others] = catalog.typesOf(channel);
    return ok({
      ...(channelEntries(context, [{ channel, type }])[0] as ChannelEntry),
      alsoTypes: others.length > 0 ? others : undefined,
      inputSchema: inputSchemaOf(catalog, { channel, type }),
    });
  },
});

const doctor = defineRoute('GET /ipc/doctor', {
  name: 'doctor',
  summary: 'Find the drift between the channels that are declared, handled, called and described.',
  details:
    '[Discovery](discovery.md#the-doctor) lists the kinds. `dropped` counts stray calls that were forgotten to make room.',
  output: z.object({ findings: finding.array(), dropped: z.number().optional() }),
  handle(_input, { get }) {
    const catalog = get(channelsFeature);
    requireHooks(HOOKS.invokes, HOOKS.sends, HOOKS.earlierHandlers, HOOKS.unhandledInvokes);
    return ok({ findings: findDrift(catalog), dropped: catalog.discovery.dropped.unhandled || undefined });
  },
});

export const channelsRoutes = featureRoutes(channelsFeature, [list, show, doctor]);
