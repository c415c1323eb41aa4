import type { IpcMain } from 'electron';
import { z } from 'zod';
import { CHANNEL_TYPES } from '../../../ipc/channelDefinitions.js';
import type { Deadline } from '../../../shared/deadline.js';
import type { JsonSchema } from '../../../shared/routeSpec.js';
import type { ChannelName } from '../../core/ipc/ipcCall.js';
import { choice, flag, text } from '../../core/routing/inputs.js';
import type { Context } from '../../core/routing/route.js';
import { jsonSchemaOf, typeHint } from '../../core/routing/schemaHints.js';
import { inBrief, type Registered } from '../signatures/describeHandler.js';
import { isUnread, knownFacts, readAll } from '../signatures/knownFacts.js';
import { statsFeature } from '../stats/setup.js';
import { pushStats } from '../stats/stats.js';
import type { Catalog } from './catalog.js';
import { sourcesOf, type ChannelSource } from './channelSources.js';
import { exampleCall } from './exampleCall.js';
import type { ChannelEntry } from './outputs.js';
import { functionsOf } from './registered.js';
import { channelsFeature } from './setup.js';

/** For reading handlers. What is not read by then is in the next reply. */
const PATIENCE_MS = 4000;

export const channelFilter = z.object({
  category: text().optional().describe('Only this category, in any case.'),
  search: text().optional().describe('Words that are all in the name, description or signature.'),
  described: flag().optional().describe('Only channels with, or without, a description.'),
  type: choice(CHANNEL_TYPES).optional().describe('Only this type.'),
});

/** The app's channels as they are at one request. */
export class Listing {
  private readonly catalog: Catalog;
  private readonly receivers: IpcMain[];
  readonly all: (ChannelName & Registered)[];
  private sources?: Map<ChannelName, ChannelSource | undefined>;

  constructor(private readonly context: Context) {
    const catalog = (this.catalog = context.get(channelsFeature));
    const receivers = (this.receivers = catalog.allReceivers());
    this.all = catalog.all().map((name) => ({
      ...name,
      functions: functionsOf(name, receivers),
      site: catalog.discovery.siteOf(name, receivers),
    }));
  }

  /** Half of the request's time at most, so that there is an answer. */
  get patience(): Deadline {
    const { deadline } = this.context;
    return deadline.within(Math.min(PATIENCE_MS, deadline.remaining / 2));
  }

  /** `unread` counts those whose handlers there was no time to read, whether or not they match without that. */
  async matching(filter: z.output<typeof channelFilter>): Promise<{ matches: Listed[]; unread: number }> {
    const { catalog, context } = this;
    const category = filter.category?.trim().toLowerCase();
    const candidates = this.all.filter(
      (name) =>
        (!filter.type || name.type === filter.type) &&
        (!category || catalog.describe(name).category?.toLowerCase() === category),
    );
    await readAll(context.places, candidates, this.patience);
    const words = filter.search?.toLowerCase().split(/\s+/) ?? [];
    const hasWords = (name: Listed): boolean => {
      const { description = '', signature = '', reads = [] } = this.wordsOn(name);
      const text = `${name.channel}\n${description}\n${signature}\n${reads.join()}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const matches = candidates.filter(
      (name) =>
        (filter.described === undefined || filter.described === this.isDescribed(name)) &&
        (words.length === 0 || hasWords(name)),
    );
    return { matches, unread: candidates.filter(isUnread).length };
  }

  isDescribed(name: Listed): boolean {
    return Boolean(this.catalog.describe(name).description || knownFacts(name)?.description);
  }

  entryOf(name: Listed): ChannelEntry {
    const { catalog, context } = this;
    const { discovery } = catalog;
    const { channel, type } = name;
    const { category, args, example, prefer } = catalog.describe(name);
    const schema = inputSchemaOf(catalog, name);
    const windows = catalog.windowsHandling(name);
    return {
      channel,
      type,
      hasHandler: catalog.hasHandler(name, this.receivers),
      windows: windows.length > 0 ? windows : undefined,
      declared: catalog.isUndeclared(name) ? false : undefined,
      ...this.wordsOn(name),
      category,
      args: args ?? (schema && typeHint(schema)),
      observedArgs: discovery.argsOf(name),
      example:
        type !== 'receive' && example !== undefined ? exampleCall(context.address, type, channel, example) : undefined,
      prefer,
      ...this.sourceOf(name),
      stats:
        type === 'receive'
          ? pushStats(discovery.pushed.peek(channel)?.calls)
          : context.get(statsFeature).of(type, channel),
    };
  }

  private wordsOn(name: Listed): Pick<ChannelEntry, 'description' | 'signature' | 'reads'> {
    const { description, ...taken } = inBrief(this.context, knownFacts(name));
    return { description: this.catalog.describe(name).description || description, ...taken };
  }

  private sourceOf(name: Listed): ChannelSource {
    if (!this.sources) {
      // Of every channel, since it takes the others to tell that a line is a shared helper.
      const sites = this.all.map(({ site }) => site);
      const sources = sourcesOf(this.context.places, sites);
      this.sources = new Map(this.all.map((each, index) => [each, sources[index]]));
    }
    return this.sources.get(name) as ChannelSource;
  }
}

export type Listed = Listing['all'][number];

export function inputSchemaOf(catalog: Catalog, name: ChannelName): JsonSchema | undefined {
  const { input } = catalog.describe(name);
  return input && jsonSchemaOf(input);
}
