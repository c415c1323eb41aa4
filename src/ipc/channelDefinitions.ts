export const CHANNEL_TYPES = ['invoke', 'send', 'receive'] as const;

export type ChannelType = (typeof CHANNEL_TYPES)[number];

export interface ChannelDefinitions<
  Invoke extends string = string,
  Send extends string = string,
  Receive extends string = string,
> {
  /** The page asks and the main process answers. */
  readonly invoke: readonly Invoke[];
  /** The page tells the main process, with no answer. */
  readonly send: readonly Send[];
  /** The main process pushes to the page. */
  readonly receive: readonly Receive[];
}

/**
 * Declares an app's channels once, for both the preload and the main process.
 *
 * @example
 * export const channels = defineChannels({ invoke: ['store:getState'], receive: ['store:changed'] });
 */
export function defineChannels<
  Invoke extends string = never,
  Send extends string = never,
  Receive extends string = never,
>(lists: Partial<ChannelDefinitions<Invoke, Send, Receive>>): NoInfer<ChannelDefinitions<Invoke, Send, Receive>> {
  for (const [type, names] of Object.entries(lists)) {
    if (!CHANNEL_TYPES.includes(type as ChannelType)) {
      throw new TypeError(`defineChannels: "${type}" is not a channel type. Use invoke, send or receive.`);
    }
    if (names !== undefined && !(Array.isArray(names) && names.every((name) => typeof name === 'string' && name))) {
      throw new TypeError(`defineChannels: "${type}" must be an array of channel names.`);
    }
  }
  return { invoke: lists.invoke ?? [], send: lists.send ?? [], receive: lists.receive ?? [] };
}
