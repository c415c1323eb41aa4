import { z } from 'zod';
import { CHANNEL_TYPES } from '../../../ipc/channelDefinitions.js';
import { usually } from '../../core/routing/brief.js';
import { channelStats } from '../stats/outputs.js';

const optionalText = z.string().optional();

export const channelEntry = z.object({
  channel: z.string(),
  type: usually(z.enum(CHANNEL_TYPES), 'invoke'),
  hasHandler: usually(z.boolean(), true),
  description: optionalText,
  // The handler's parameters after the event.
  signature: optionalText,
  // The fields that the handler reads of parameters which have no type.
  reads: z.string().array().optional(),
  category: optionalText,
  args: optionalText,
  example: optionalText,
  prefer: optionalText,
  observedArgs: z.string().nullable(),
  source: z.string().nullable(),
  // Where `source` is a helper that serves several channels: the line that called it for this one.
  calledFrom: optionalText,
  // Present, and false, for a handler that the app's definitions leave out.
  declared: z.boolean().optional(),
  // The pages that have a handler of their own, on `webContents.ipc`.
  windows: z.number().array().optional(),
  stats: channelStats.nullable(),
});
export type ChannelEntry = z.output<typeof channelEntry>;

export const finding = z.object({ kind: z.string(), channel: z.string(), detail: z.string(), recovery: z.string() });
export type Finding = z.output<typeof finding>;
