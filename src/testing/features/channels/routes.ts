import { z } from 'zod';
import type { ChannelType } from '../../../ipc/channelDefinitions.js';
import { ok } from '../../../ipc/envelope.js';
import { sentences } from '../../../shared/advice.js';
import { unlessEmpty } from '../../../shared/values/json.js';
import { HOOKS, requireHooks } from '../../core/degradation.js';
import { inBrief, usually } from '../../core/routing/brief.js';
import { text, words } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { handlerDetails, inFull } from '../signatures/describeHandler.js';
import { isUnread, knownFacts, reread } from '../signatures/knownFacts.js';
import { procedureFields } from '../stats/outputs.js';
import { statsFeature } from '../stats/setup.js';
import { unsentFeature } from '../unsent/setup.js';
import { findDrift, unclonableArguments } from './doctor.js';
import { channelFilter, inputSchemaOf, Listing, type Listed } from './listing.js';
import { pageOf, pageOptions } from './listPage.js';
import { channelEntry, finding } from './outputs.js';
import { channelsFeature } from './setup.js';

const notRead = (count: number): string =>
  `${count} ${count === 1 ? 'handler has' : 'handlers have'} not been read for a signature and a comment yet. Ask again.`;

const countField = usually(z.number(), 0);

const list = defineRoute('GET /ipc/channels', {
  name: 'channels',
  summary: "List the app's channels, with descriptions, signatures and examples.",
  details:
    'The counts are of all that match. Without `limit`, `pick` or `maxBytes` the reply stays under 20 KB, and [with no option](requests.md#long-lists) under 4 KB: `omitted` counts the entries that are left out, and `more` names the next of them. The list has what is declared, what is registered now, and the pushes seen so far. [Discovery](discovery.md) explains the fields.',
  input: channelFilter.extend(pageOptions),
  output: z.object({
    count: z.number(),
    described: countField,
    invoke: countField,
    send: countField,
    receive: countField,
    dropped: z.number().optional(),
    categories: inBrief(z.string().array(), (names) => unlessEmpty(names as string[])),
    channels: channelEntry.array(),
    omitted: z.number().optional(),
    more: z.string().array().optional(),
    hint: words().optional(),
  }),
  answers: 'fields',
  async handle({ limit, offset, ...filter }, context) {
    const catalog = context.get(channelsFeature);
    const listing = new Listing(context);
    const { matches: channels, unread } = await listing.matching(filter);
    const isWhole = context.pick !== undefined || context.askedBytes !== undefined;
    const page = pageOf(listing, channels, {
      offset,
      limit: limit ?? (isWhole ? Infinity : undefined),
      isGlance: context.isGlance,
    });
    const countOf = (type: ChannelType): number => channels.filter((entry) => entry.type === type).length;
    return ok({
      count: channels.length,
      described: channels.filter((name) => listing.isDescribed(name)).length,
      invoke: countOf('invoke'),
      send: countOf('send'),
      receive: countOf('receive'),
      dropped: catalog.discovery.dropped.pushed || undefined,
      categories: [...new Set(catalog.all().flatMap((name) => catalog.describe(name).category ?? []))].sort(),
      ...page,
      hint: sentences(page.hint, unread && notRead(unread)),
    });
  },
});

const show = defineRoute('GET /ipc/channels/CHANNEL', {
  name: 'channel',
  summary: 'Show one channel, with the types that it takes and the start of its handler.',
  gist: 'Its types and code',
  details:
    "`data` is an entry of the list, with the handler's first lines in `code`, the app's own types that its signature names in `types`, and `inputSchema` where `defineHandler` has a schema. A name of more than one type lists the others in `alsoTypes`.",
  input: z.object({ channel: text() }),
  output: channelEntry.extend({
    ...handlerDetails.shape,
    hint: z.string().optional(),
    inputSchema: z.record(z.string(), z.unknown()).optional(),
    alsoTypes: z.string().array().optional(),
    ...procedureFields,
  }),
  async handle(input, context) {
    const catalog = context.get(channelsFeature);
    const channel = catalog.resolve(input.channel);
    const [type = 'invoke', ...others] = catalog.typesOf(channel);
    const listing = new Listing(context);
    const name = listing.all.find((each) => each.channel === channel && each.type === type) as Listed;
    await listing.patience.wait(reread(context.places, name));
    const entry = listing.entryOf(name);
    const facts = knownFacts(name);
    const details = facts && (await listing.patience.wait(inFull(context, facts)));
    return ok({
      ...entry,
      ...details,
      definedAt: details?.definedAt === entry.source ? undefined : details?.definedAt,
      hint: isUnread(name) || (facts && !details) ? notRead(1) : undefined,
      ...context.get(statsFeature).proceduresOf(channel),
      alsoTypes: others.length > 0 ? others : undefined,
      inputSchema: inputSchemaOf(catalog, { channel, type }),
    });
  },
});

const doctor = defineRoute('GET /ipc/doctor', {
  name: 'doctor',
  summary: 'Find the drift between the channels that are declared, handled, called and described.',
  gist: 'Find misspelt and unhandled channels',
  details:
    '[Discovery](discovery.md#the-doctor) lists the kinds. `dropped` counts stray calls that were forgotten to make room.',
  output: z.object({ findings: finding.array(), dropped: z.number().optional() }),
  async handle(_input, { get }) {
    const catalog = get(channelsFeature);
    requireHooks(HOOKS.invokes, HOOKS.sends, HOOKS.earlierHandlers, HOOKS.unhandledInvokes);
    const findings = [...(await get(unsentFeature).lines()).map(unclonableArguments), ...findDrift(catalog)];
    return ok({ findings, dropped: catalog.discovery.dropped.unhandled || undefined });
  },
});

export const channelsRoutes = featureRoutes(channelsFeature, [list, show, doctor]);
