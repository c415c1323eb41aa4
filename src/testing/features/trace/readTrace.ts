import { z } from 'zod';
import { CHANNEL_TYPES } from '../../../ipc/channelDefinitions.js';
import { now, roundMs } from '../../../shared/clock.js';
import { MASK } from '../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import type { Json } from '../../../shared/values/json.js';
import { choice, flag, text } from '../../core/routing/inputs.js';
import type { TraceEntry } from './trace.js';

export const traceFilter = {
  channel: text().optional().describe('Only this channel, in any case. A `*` at the end matches any rest.'),
  type: choice(CHANNEL_TYPES, { push: 'receive' }).optional().describe('Only this type of message.'),
  errors: flag().optional().describe('Only calls that threw, returned a failure or found no handler.'),
};
export type TraceFilter = z.output<z.ZodObject<typeof traceFilter>> & { window?: number };

export function traceTest({ channel, type, errors, window }: TraceFilter): (entry: TraceEntry) => boolean {
  const wanted = channel?.trim().toLowerCase();
  const isPrefix = wanted?.endsWith('*');
  const hasName = (name: string): boolean => (isPrefix ? name.startsWith(wanted?.slice(0, -1) ?? '') : name === wanted);
  return (entry) =>
    (!wanted || hasName(entry.channel.toLowerCase())) &&
    (type ?? entry.type) === entry.type &&
    (!errors || entry.hasFailed) &&
    (window ?? entry.window) === entry.window;
}

export const traceEntry = z.object({
  seq: z.number(),
  time: z.string(),
  type: z.enum(CHANNEL_TYPES),
  channel: z.string(),
  window: z.number().optional(),
  args: z.unknown().array(),
  result: z.unknown().optional(),
  error: z.string().optional(),
  pending: z.boolean().optional(),
  fault: z.boolean().optional(),
  ms: z.number().optional(),
});

/** An entry as a caller sees it, with its secrets masked. */
export function showEntry(entry: TraceEntry, redactor: Redactor): z.output<typeof traceEntry> {
  const { seq, type, channel, window, startedAt, result, error, endSeq } = entry;
  const isHidden = redactor.hidesChannel(channel);
  const args = JSON.parse(entry.args) as Json[];
  const ms = endSeq === 0 ? now() - startedAt : entry.ms;
  return {
    seq,
    time: new Date(Date.now() - (now() - startedAt)).toISOString(),
    type,
    channel,
    window,
    args: isHidden ? args.map(() => MASK) : redactor.callArguments(channel, args),
    result: result && (isHidden ? MASK : redactor.callResult(channel, args, JSON.parse(result) as Json)),
    error: error && (isHidden ? MASK : redactor.text(error)),
    pending: endSeq === 0 || undefined,
    fault: entry.hadFault || undefined,
    ms: ms === undefined ? undefined : roundMs(ms),
  };
}
