import type { ChannelType } from '../../../ipc/channelDefinitions.js';
import type { Address } from '../../../shared/curl.js';
import { sourcesOf, type ChannelSource } from './channelSources.js';
import type { Core } from '../../core/core.js';
import { pushStats, type ChannelStats } from '../stats/stats.js';
import type { ChannelName } from './catalog.js';
import { exampleCall } from './exampleCall.js';
import { jsonSchemaOf, typeHint, type JsonSchema } from '../../core/routing/schemaHints.js';

export interface ChannelEntry extends ChannelName, ChannelSource {
  hasHandler: boolean;
  /** The pages that have a handler of their own, on `webContents.ipc`. */
  windows?: number[];
  observedArgs: string | null;
  stats: ChannelStats | null;
  /** Present, and false, for a handler that the app's definitions leave out. */
  declared?: false;
  description?: string;
  category?: string;
  args?: string;
  example?: string;
  prefer?: string;
}

export interface ChannelFilter {
  category?: string;
  search?: string;
  described?: boolean;
  type?: ChannelType;
}

export function listChannels(harness: Core, address: Address, filter: ChannelFilter): ChannelEntry[] {
  const { catalog } = harness;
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
  return channelEntries(harness, address, names);
}

export function channelEntries(harness: Core, address: Address, names: ChannelName[]): ChannelEntry[] {
  const { catalog, discovery } = harness;
  const receivers = catalog.allReceivers();
  const pages = harness.pages.all();
  // Of every channel, since it takes the others to tell that a line is a shared helper.
  const all = catalog.all();
  const sources = sourcesOf(all.map((name) => discovery.siteOf(name, receivers)));
  const keyOf = ({ type, channel }: ChannelName): string => `${type} ${channel}`;
  const sourceOf = new Map(all.map((name, index) => [keyOf(name), sources[index]]));

  return names.map((name) => {
    const { channel, type } = name;
    const { description, category, args, example, prefer } = catalog.describe(name);
    const schema = inputSchemaOf(harness, name);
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
      stats: type === 'receive' ? pushStats(discovery.pushed.get(channel)?.calls) : harness.stats.of(type, channel),
    };
  });
}

export function inputSchemaOf({ catalog }: Core, name: ChannelName): JsonSchema | undefined {
  const { input } = catalog.describe(name);
  return input && jsonSchemaOf(input);
}
