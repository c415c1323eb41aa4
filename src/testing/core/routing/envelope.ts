// What every reply may have beside its route's own `data`.
import { z } from 'zod';
import { ERROR_CODES } from '../../../ipc/envelope.js';
import { words } from './inputs.js';

export const failureFields = z.object({
  code: z.enum(ERROR_CODES),
  detail: words(),
  recovery: words().describe('What to do next.'),
  reason: z.string().optional().describe("A stable word, on the harness's own failures."),
  mayHaveRun: z.boolean().optional().describe('False only if the work has not run and never will.'),
  data: z.unknown().optional(),
});

export const metaFields = z.looseObject({
  via: z.string().optional(),
  window: z.number().optional(),
  ms: z.number().optional(),
  hint: words().optional(),
  degraded: z.string().array().optional(),
  stale: z.string().array().optional(),
  handlerFailed: z.boolean().optional(),
  errors: z.object({ message: z.string(), source: z.string(), at: z.string().optional() }).array().optional(),
  error: z.looseObject({ name: z.string(), message: z.string(), stack: z.string().optional() }).optional(),
});
