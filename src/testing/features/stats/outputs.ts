import { z } from 'zod';
import { inBrief, usually } from '../../core/routing/brief.js';

/** Null until a call has finished. */
const ms = z.number().nullable();
const unlessSameAs = (lower: string): typeof ms => inBrief(ms, (time, all) => (time === all[lower] ? undefined : time));

export const channelStats = z.object({
  calls: z.number(),
  errors: usually(z.number(), 0),
  errorRate: usually(z.number(), 0),
  p50Ms: ms,
  p95Ms: unlessSameAs('p50Ms'),
  p99Ms: unlessSameAs('p95Ms'),
  maxMs: unlessSameAs('p99Ms'),
  lastError: z.string().nullable(),
  pending: z.number().optional(),
});
export type ChannelStats = z.output<typeof channelStats>;

/** For a channel that carries many operations. `droppedProcedures` counts the calls of those that had no room. */
export const procedureFields = {
  procedures: z.object({ name: z.string(), stats: channelStats }).array().optional(),
  droppedProcedures: z.number().optional(),
};
export type ProcedureFields = z.output<z.ZodObject<typeof procedureFields>>;
