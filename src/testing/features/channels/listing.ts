import { z } from 'zod';
import { CHANNEL_TYPES } from '../../../ipc/channelDefinitions.js';
import type { JsonSchema } from '../../../shared/routeSpec.js';
import type { ChannelName } from '../../core/ipc/ipcCall.js';
import { choice, flag, text } from '../../core/routing/inputs.js';
import type { Context } from '../../core/routing/route.js';
import { jsonSchemaOf, typeHint } from '../../core/routing/schemaHints.js';
import { statsFeature } from '../stats/setup.js';
import { pushStats } from '../stats/stats.js';
import type { Catalog } from './catalog.js';
import { sourcesOf, type ChannelSource } from './channelSources.js';
import { exampleCall } from './exampleCall.js';
import type { ChannelEntry } from './outputs.js';
import { channelsFeature } from './setup.js';

export const channelFilter = z.object({
  category: text().optional().describe('Only this category, in any case.'),
  search: text().optional().describe('Every word must be in the name or the description, in any case.'),
  described: flag().optional().describe('Only channels with, or without, a description.'),
  type: choice(CHANNEL_TYPES).optional().describe('Only this type.'),
});

export function listChannels(context: Context, filter: z.output<typeof channelFilter>): ChannelEntry[] {
  const catalog = context.get(channelsFeature);
  const words = filter.search?.toLowerCase().split(/\s+/) ?? [];
  const names = catalog.all().filter((name) => {
    const { description = '', category = '' } = catalog.describe(name);
    const text = `${name.channel}\n${description}`.toLowerCase();
    return (
      (!filter.type || name.type === filter.type) &&
      (!filter.category || category.toLowerCase() === filter.category.trim().toLowerCase()) &&
      (filter.described === undefined || filter.described === Boolean(description)) &&
      words.every((word) => text.includes(word))
    );
  });
  return channelEntries(context, names);
}

export function channelEntries(context: Context, names: ChannelName[]): ChannelEntry[] {
  const { get, address } = context;
  const catalog = get(channelsFeature);
  const { discovery } = catalog;
  const receivers = catalog.allReceivers();
  const pages = context.pages.all();
  // Of every channel, since it takes the others to tell that a line is a shared helper.
  const all = catalog.all();
  const sources = sourcesOf(
    context.places,
    all.map((name) => discovery.siteOf(name, receivers)),
  );
  const keyOf = ({ type, channel }: ChannelName): string => `${type} ${channel}`;
  const sourceOf = new Map(all.map((name, index) => [keyOf(name), sources[index]]));

  return names.map((name) => {
    const { channel, type } = name;
    const { description, category, args, example, prefer } = catalog.describe(name);
    const schema = inputSchemaOf(catalog, name);
    const windows = catalog.windowsHandling(name, pages);
    return {
      channel,
      type,
      hasHandler: catalog.hasHandler(name, receivers),
      windows: windows.length > 0 ? windows : undefined,
      declared: catalog.isUndeclared(name) ? false : undefined,
      description,
      category,
      args: args ?? (schema && typeHint(schema)),
      observedArgs: discovery.argsOf(name),
      example: type !== 'receive' && example !== undefined ? exampleCall(address, type, channel, example) : undefined,
      prefer,
      ...(sourceOf.get(keyOf(name)) as ChannelSource),
      stats:
        type === 'receive' ? pushStats(discovery.pushed.peek(channel)?.calls) : get(statsFeature).of(type, channel),
    };
  });
}

export function inputSchemaOf(catalog: Catalog, name: ChannelName): JsonSchema | undefined {
  const { input } = catalog.describe(name);
  return input && jsonSchemaOf(input);
}
