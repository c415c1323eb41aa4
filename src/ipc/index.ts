export type { Bridge } from './bridge.js';
export { defineChannels, type ChannelDefinitions, type ChannelType } from './channelDefinitions.js';
export { defineMetadata, type ChannelMetadata, type ChannelMetadataMap } from './channelMetadata.js';
export { fail, ok, type Envelope, type ErrorCode, type Fail, type Ok } from './envelope.js';
export type { Category, Channel, Register } from './register.js';
