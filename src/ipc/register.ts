import type { ChannelDefinitions, ChannelType } from './channelDefinitions.js';

/**
 * Augment this to turn a misspelt channel or category into a type error.
 *
 * @example
 * declare module 'electron-dev-harness/ipc' {
 *   interface Register {
 *     channels: typeof channels;
 *     category: 'terminal' | 'app';
 *   }
 * }
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- the app fills it in
export interface Register {}

/** The registered channels of one type, or any string in an app that has registered none. */
export type Channel<Type extends ChannelType = ChannelType> = Register extends {
  channels: infer Channels extends ChannelDefinitions;
}
  ? Channels[Type][number]
  : string;

export type Category = Register extends { category: infer Name extends string } ? Name : string;
