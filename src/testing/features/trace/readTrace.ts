import { z } from 'zod';
import { advice, option } from '../../../shared/advice.js';
import { isoTimeOf, now, roundMs } from '../../../shared/clock.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { isTaggedUndefined, type Json } from '../../../shared/values/json.js';
import { shrink } from '../../../shared/values/shrink.js';
import { requireHooks, requireTraffic } from '../../core/degradation.js';
import { inBrief, notInBrief, usually } from '../../core/routing/brief.js';
import { windowField } from '../../core/routing/envelope.js';
import { choice, flag, text } from '../../core/routing/inputs.js';
import { timeField } from '../../core/routing/paging.js';
import { PORT_HOOKS } from '../ports/setup.js';
import { maskedValues } from './maskEntry.js';
import { TRACE_TYPES, type TraceEntry } from './trace.js';

const GLANCED_VALUE_BYTES = 160;

export const traceFilter = {
  channel: text().optional().describe('Only this channel, in any case. A `*` at the end matches any rest.'),
  procedure: text().optional().describe('Only this procedure, matched as `channel` is.'),
  type: choice(TRACE_TYPES, { push: 'receive' }).optional().describe('Only this type of message.'),
  errors: flag().optional().describe('Only calls that threw, returned a failure, found no handler or were never sent.'),
};
export type TraceFilter = z.output<z.ZodObject<typeof traceFilter>> & { window?: number };

function nameTest(pattern: string | undefined): (name: string | undefined) => boolean {
  const wanted = pattern?.trim().toLowerCase();
  if (!wanted) return () => true;
  const start = wanted.endsWith('*') ? wanted.slice(0, -1) : undefined;
  return (name) =>
    start === undefined ? name?.toLowerCase() === wanted : name?.toLowerCase().startsWith(start) === true;
}

export function traceTest(
  { channel, procedure, type, errors, window }: TraceFilter,
  search = '',
): (entry: TraceEntry) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const [hasChannel, hasProcedure] = [nameTest(channel), nameTest(procedure)];
  return (entry) =>
    hasChannel(entry.channel) &&
    hasProcedure(entry.procedure) &&
    words.every((word) => `${entry.channel} ${entry.procedure ?? ''}`.toLowerCase().includes(word)) &&
    (type ?? entry.type) === entry.type &&
    (!errors || entry.hasFailed) &&
    (window ?? entry.window) === entry.window;
}

/** Refuses a filter whose answer would lack messages that the harness cannot see. */
export function requireVisible({ type }: TraceFilter): void {
  if (type === 'port' || type === 'utility') requireHooks(PORT_HOOKS[type]);
  else
    requireTraffic(
      type && [type],
      advice`Keep to another kind of message with ${option('type', 'invoke')}, send or receive.`,
    );
}

export const traceEntry = z.object({
  seq: z.number(),
  time: timeField,
  type: usually(z.enum(TRACE_TYPES), 'invoke'),
  channel: z.string(),
  procedure: z.string().optional(),
  window: windowField,
  direction: z.enum(['in', 'out']).optional(),
  port: z.number().optional(),
  pid: z.number().optional(),
  replyTo: z.number().optional(),
  sync: z.boolean().optional(),
  unsent: z.boolean().optional(),
  args: z.unknown().array(),
  result: inBrief(z.unknown().optional(), (result) => (isTaggedUndefined(result) ? undefined : result)),
  error: z.string().optional(),
  handlerFailed: notInBrief(z.boolean().optional()),
  pending: z.boolean().optional(),
  fault: z.boolean().optional(),
  ms: z.number().optional(),
});

type ShownEntry = z.output<typeof traceEntry>;

export const withShortValues = (entry: ShownEntry): ShownEntry => ({
  ...entry,
  args: shrink(entry.args as Json[], GLANCED_VALUE_BYTES) as Json[],
  result: entry.result === undefined ? undefined : shrink(entry.result as Json, GLANCED_VALUE_BYTES),
});

/** An entry as a caller sees it, with its secrets masked. */
export function showEntry(entry: TraceEntry, redactor: Redactor): ShownEntry {
  const { seq, type, channel, procedure, window, marks, startedAt, endSeq } = entry;
  const values = maskedValues(entry, redactor);
  const ms = endSeq === 0 ? now() - startedAt : entry.ms;
  return {
    seq,
    time: isoTimeOf(startedAt),
    type,
    channel,
    procedure: procedure && redactor.text(procedure),
    window,
    ...marks,
    ...values,
    handlerFailed: (entry.hasFailed && values.error === undefined) || undefined,
    pending: endSeq === 0 || undefined,
    fault: entry.hadFault || undefined,
    ms: ms === undefined ? undefined : roundMs(ms),
  };
}
