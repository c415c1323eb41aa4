import type { ChannelType } from '../../ipc/channelDefinitions.js';
import type { Address } from '../curl.js';
import type { Harness } from '../harness.js';
import type { ChannelStats } from '../traffic/stats.js';
import type { ChannelName } from './catalog.js';
import { exampleCall } from './exampleCall.js';
import { jsonSchemaOf, typeHint, type JsonSchema } from './schemaHints.js';

export interface ChannelEntry extends ChannelName {
  hasHandler: boolean;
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

export function listChannels(harness: Harness, address: Address, filter: ChannelFilter): ChannelEntry[] {
  const { catalog } = harness;
  const words = filter.search?.toLowerCase().split(/\s+/) ?? [];
  const receivers = catalog.allReceivers();
  return catalog
    .all()
    .filter((name) => {
      const { description = '', category = '' } = catalog.describe(name);
      const text = `${name.channel}\n${description}`.toLowerCase();
      return (
        (!filter.type || name.type === filter.type) &&
        (!filter.category || category.toLowerCase() === filter.category.trim().toLowerCase()) &&
        (filter.described === undefined || filter.described === Boolean(description)) &&
        words.every((word) => text.includes(word))
      );
    })
    .map((name) => channelEntry(harness, address, name, catalog.hasHandler(name, receivers)));
}

export function channelEntry(
  harness: Harness,
  address: Address,
  name: ChannelName,
  hasHandler = harness.catalog.hasHandler(name),
): ChannelEntry {
  const { channel, type } = name;
  const { description, category, args, example, prefer } = harness.catalog.describe(name);
  const schema = inputSchemaOf(harness, name);
  const isCallable = type !== 'receive';
  return {
    channel,
    type,
    hasHandler,
    declared: harness.catalog.isUndeclared(name) ? false : undefined,
    description,
    category,
    args: args ?? (schema && typeHint(schema)),
    example: isCallable && example !== undefined ? exampleCall(address, type, channel, example) : undefined,
    prefer,
    stats: isCallable ? harness.stats.of(channel) : null,
  };
}

export function inputSchemaOf({ catalog }: Harness, name: ChannelName): JsonSchema | undefined {
  const { input } = catalog.describe(name);
  return input && jsonSchemaOf(input);
}
