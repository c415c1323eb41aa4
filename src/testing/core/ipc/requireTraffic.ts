import { CHANNEL_TYPES, type ChannelType } from '../../../ipc/channelDefinitions.js';
import { advice, type Words } from '../../../shared/advice.js';
import { HOOKS, refusalFor, type Hook } from '../degradation.js';

export const HOOK_OF_TYPE: Record<ChannelType, Hook> = {
  invoke: HOOKS.invokes,
  send: HOOKS.sends,
  receive: HOOKS.pushes,
};

/** Refuses work whose answer would lack messages of these types. `tip` says how to ask for less. */
export function requireTraffic(types: readonly ChannelType[] = CHANNEL_TYPES, tip?: Words): void {
  const refusal = refusalFor(...types.map((type) => HOOK_OF_TYPE[type]));
  if (refusal) throw tip ? refusal.with({ recovery: advice`${tip} ${refusal.reply.recovery}` }) : refusal;
}
