import { ipcMain, type IpcMain } from 'electron';
import { CHANNEL_TYPES, type ChannelDefinitions, type ChannelType } from '../../../ipc/channelDefinitions.js';
import type { ChannelMetadata } from '../../../ipc/channelMetadata.js';
import { registry, type DescribedHandler } from '../../../main/registry.js';
import { advice, mention, option } from '../../../shared/advice.js';
import { notFound, type Failure } from '../../../shared/failure.js';
import { nearest, unknownName } from '../../../shared/nearest.js';
import { clip } from '../../../shared/values/json.js';
import { HOOKS, refusalFor, requireHooks } from '../../core/degradation.js';
import { listenedChannels, listenerCount } from '../../core/electronInternals.js';
import { catchAllOf } from '../../core/ipc/catchAll.js';
import { handledChannels, handlerOf } from '../../core/ipc/invokeHandlers.js';
import type { ChannelName } from '../../core/ipc/ipcCall.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages } from '../../core/pages/pages.js';
import type { Discovery } from './discovery.js';

/** Everything that a message from this page is offered to, with the app's shared emitter first. */
export function receiversOf({ contents }: Page): IpcMain[] {
  return [ipcMain, contents.ipc, contents.mainFrame.ipc];
}

/** The app's channels, read from its definitions and from what is registered right now. */
export class Catalog {
  private readonly declared = { invoke: new Set<string>(), send: new Set<string>(), receive: new Set<string>() };
  readonly metadata = new Map<string, ChannelMetadata>();
  private hasDeclarations = false;

  constructor(
    readonly pages: Pages,
    readonly discovery: Discovery,
  ) {}

  add(
    channels: Partial<ChannelDefinitions> | undefined,
    metadata: Record<string, ChannelMetadata | undefined> = {},
  ): void {
    this.hasDeclarations ||= channels !== undefined;
    for (const type of CHANNEL_TYPES) for (const name of channels?.[type] ?? []) this.declared[type].add(name);
    for (const [channel, entry] of Object.entries(metadata)) {
      if (entry) this.metadata.set(channel, { ...this.metadata.get(channel), ...entry });
    }
  }

  /** True only in an app that declares its channels and has left this one out. */
  isUndeclared({ channel, type }: ChannelName): boolean {
    return this.hasDeclarations && !this.declared[type].has(channel);
  }

  hasHandler({ channel, type }: ChannelName, receivers = this.allReceivers()): boolean {
    if (type === 'receive') return false;
    return receivers.some((ipc) =>
      type === 'invoke'
        ? handlerOf(ipc, channel)
        : listenerCount(ipc, channel) > 0 || catchAllOf(ipc)?.methodFor(channel),
    );
  }

  /** Whether a listener to all of a page's messages would get this one. It may serve names that it has not shown yet. */
  mayServe({ channel, type }: ChannelName, receivers = this.allReceivers()): boolean {
    const isOfOtherType = this.has({ channel, type: 'invoke' }) && !this.has({ channel, type });
    return type === 'send' && !isOfOtherType && receivers.some((ipc) => catchAllOf(ipc)?.hears('send'));
  }

  /** The pages that have a handler of their own. */
  windowsHandling(name: ChannelName, pages = this.pages.all()): number[] {
    return pages.filter((page) => this.hasHandler(name, receiversOf(page).slice(1))).map(({ id }) => id);
  }

  has({ channel, type }: ChannelName): boolean {
    if (this.declared[type].has(channel)) return true;
    return type === 'receive' ? this.discovery.pushed.has(channel) : this.hasHandler({ channel, type });
  }

  /** One name can be both an invoke and a send channel. */
  typesOf(channel: string): ChannelType[] {
    return CHANNEL_TYPES.filter((type) => this.has({ channel, type }));
  }

  all(): ChannelName[] {
    const receivers = this.allReceivers();
    const live = {
      invoke: receivers.flatMap(handledChannels),
      send: receivers.flatMap((ipc) => [...listenedChannels(ipc), ...(catchAllOf(ipc)?.channels() ?? [])]),
      receive: this.discovery.pushed.keys(),
    };
    return CHANNEL_TYPES.flatMap((type) =>
      Array.from(new Set([...this.declared[type], ...live[type]]), (channel) => ({ channel, type })),
    );
  }

  /** What `defineHandler` says wins over the static map, field by field. */
  describe({ channel, type }: ChannelName): DescribedHandler {
    const listed = this.metadata.get(channel) ?? {};
    const defined = type === 'invoke' && registry.definitions.get(channel);
    if (!defined) return listed;
    return { ...listed, ...Object.fromEntries(Object.entries(defined).filter(([, value]) => value !== undefined)) };
  }

  /** The channel that the end of a URL names, which may have gained a trailing slash. Throws if there is none. */
  resolve(typed: string, likelyType: ChannelType = 'invoke'): string {
    const known = [typed, typed.replace(/\/$/, '')].find(
      (channel) => this.has({ channel, type: likelyType }) || this.typesOf(channel).length > 0,
    );
    if (known !== undefined) return known;
    requireHooks(HOOKS.invokes, HOOKS.earlierHandlers);
    const names = nearest(
      typed,
      this.all().map(({ channel }) => channel),
    );
    throw unknownName(
      'unknown-channel',
      `No channel is named "${clip(typed, 200)}".`,
      names,
      advice`Search them all with ${mention('GET /ipc/channels', { search: 'WORDS' })}.`,
    );
  }

  noHandler({ type, channel }: ChannelName, window: number): Failure {
    const owners = this.windowsHandling({ type, channel });
    const unseen = type === 'invoke' && refusalFor(HOOKS.invokes, HOOKS.earlierHandlers);
    if (unseen) return unseen;
    const register =
      type === 'invoke'
        ? 'ipcMain.handle, instrumentedHandleEnvelope or defineHandler'
        : 'ipcMain.on or instrumentedOn';
    return notFound(
      'no-handler',
      `Nothing in the main process ${type === 'invoke' ? 'handles' : 'listens to'} "${channel}" from window ${window}.`,
      owners.length > 0
        ? advice`It is registered for window ${owners.join(', ')} alone. Add ${option('window', owners[0])}.`
        : `Register it with ${register}, then restart the app.`,
    );
  }

  allReceivers(): IpcMain[] {
    return [...new Set([ipcMain, ...this.pages.all().flatMap(receiversOf)])];
  }
}
