// Null until a call has finished.
import { z } from 'zod';

const ms = z.number().nullable();

export const channelStats = z.object({
  calls: z.number(),
  errors: z.number(),
  errorRate: z.number(),
  p50Ms: ms,
  p95Ms: ms,
  p99Ms: ms,
  maxMs: ms,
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
