import type { Context } from '../../core/routing/route.js';
import { receiversOf } from '../channels/catalog.js';
import { functionsOf } from '../channels/registered.js';
import { channelsFeature } from '../channels/setup.js';
import { readHandler } from '../signatures/readHandler.js';

/** What is registered for a channel: its handler, then its listeners. Throws if nothing is. */
export async function registeredFor(typed: string, context: Context): Promise<[object, ...object[]]> {
  const { pages } = context;
  const catalog = context.get(channelsFeature);
  const channel = catalog.resolve(typed);
  const page = context.window === undefined ? undefined : await pages.find(context);
  const receivers = page ? receiversOf(page).toReversed() : catalog.allReceivers();
  const [first, ...others] = (['invoke', 'send'] as const).flatMap((type) => functionsOf({ type, channel }, receivers));
  if (first) return [first, ...others];
  throw catalog.noHandler({ type: 'invoke', channel }, page?.id ?? pages.default()?.id ?? 0);
}

/** The function that the app's author wrote for the channel. */
export const behindWrappers = async (fn: object, { places }: Context): Promise<object> =>
  (await readHandler(places, fn))?.fn ?? fn;
