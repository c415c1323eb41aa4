import { CHANNEL_TYPES, type ChannelType } from '../../../ipc/channelDefinitions.js';
import { refusalFor, type Feature } from '../degradation.js';

export const FEATURE_OF_TYPE: Record<ChannelType, Feature> = { invoke: 'invokes', send: 'sends', receive: 'pushes' };

/** Refuses work whose answer would lack messages of these types. `advice` says how to ask for less. */
export function requireTraffic(types: readonly ChannelType[] = CHANNEL_TYPES, advice?: string): void {
  const refusal = refusalFor(...types.map((type) => FEATURE_OF_TYPE[type]));
  if (refusal) throw advice ? refusal.with({ recovery: `${advice} ${refusal.reply.recovery}` }) : refusal;
}
