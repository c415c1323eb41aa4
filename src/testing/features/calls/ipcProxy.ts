import type { Core } from '../../core/feature.js';
import type { Catalog } from '../channels/catalog.js';
import { channelsFeature } from '../channels/setup.js';
import { wrongVerb } from './callFailures.js';
import type { CallReply } from './callResult.js';
import { ChannelCall, type ChannelRequest } from './channelCall.js';

/** Makes a call as the UI would: page → bridge → ipcRenderer → ipcMain → handler. */
export async function callThroughPage(core: Core, typed: ChannelRequest): Promise<CallReply> {
  const { pages } = core;
  const catalog = core.get(channelsFeature);
  if (!catalog.has(typed)) {
    // An app that is starting may not have registered the channel yet, and one whose start has failed never will.
    if (pages.isStarting) await pages.ready(typed).catch(() => {});
    const cause = pages.whyNoWindow();
    if (cause) throw cause.failure;
  }
  const call = requireChannel(catalog, typed);

  const page = pages.readyNow(call) ?? (await pages.ready(call));
  return new ChannelCall(core, page, call).reply();
}

export function requireChannel(catalog: Catalog, typed: ChannelRequest): ChannelRequest {
  if (catalog.has(typed) || catalog.mayServe(typed)) return typed;
  const call = { ...typed, channel: catalog.resolve(typed.channel, typed.type) };
  if (!catalog.has(call)) throw wrongVerb(call, catalog.typesOf(call.channel)[0] ?? 'receive');
  return call;
}
