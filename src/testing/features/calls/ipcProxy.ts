import { wrongVerb } from './callFailures.js';
import { withMeta, type CallMeta, type CallReply } from './callResult.js';
import type { Catalog } from '../channels/catalog.js';
import { ChannelCall, type ChannelRequest } from './channelCall.js';
import { now } from '../../../shared/clock.js';
import type { Core } from '../../core/core.js';
import { roundMs } from '../stats/stats.js';

/** Makes a call as the UI would: page → bridge → ipcRenderer → ipcMain → handler. */
export async function callThroughPage(harness: Core, typed: ChannelRequest): Promise<CallReply> {
  const { catalog, pages } = harness;
  const startedAt = now();
  // An app that is starting may not have registered the channel yet.
  if (pages.isStarting && !catalog.has(typed)) await pages.ready(typed).catch(() => {});
  const call = requireChannel(catalog, typed);

  const page = pages.readyNow(call) ?? (await pages.ready(call));
  const trip = new ChannelCall(harness, page, call);
  const meta = (): CallMeta => ({
    via: trip.via,
    window: page.id,
    ms: roundMs(now() - startedAt),
    hint: trip.hint(),
  });
  return withMeta(meta, trip.run());
}

export function requireChannel(catalog: Catalog, typed: ChannelRequest): ChannelRequest {
  if (catalog.has(typed)) return typed;
  const call = { ...typed, channel: catalog.resolve(typed.channel, typed.type) };
  if (!catalog.has(call)) throw wrongVerb(call, catalog.typesOf(call.channel)[0] ?? 'receive');
  return call;
}
