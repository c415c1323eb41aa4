import { z } from 'zod';

const count = z.number().optional();

export const faultEntry = z.object({
  channel: z.string(),
  procedure: z.string().optional(),
  delayMs: count,
  fail: z.unknown().optional(),
  reply: z.unknown().optional(),
  times: count,
  left: count,
  holding: count,
  hits: z.number(),
});
export type FaultEntry = z.output<typeof faultEntry>;
