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
