// What every reply may have beside its route's own `data`.
import { z } from 'zod';
import { ERROR_CODES } from '../../../ipc/envelope.js';
import { stringifyFor, type Reader } from '../../../shared/advice.js';
import type { Reply } from '../../../shared/failure.js';
import { unlessEmpty } from '../../../shared/values/json.js';
import { briefOf, inBrief, notInBrief, usually } from './brief.js';
import { words } from './inputs.js';
import type { Route } from './route.js';

export const failureFields = z.object({
  code: z.enum(ERROR_CODES),
  detail: words(),
  recovery: words().describe('What to do next.'),
  reason: z.string().optional().describe("A stable word, on the harness's own failures."),
  mayHaveRun: z.boolean().optional().describe('False only if the work has not run and never will.'),
  data: z.unknown().optional(),
});

/** The id of the page that something happened in. An app's first page has 1. */
export const windowField = usually(z.number().optional(), 1);

const unlessInStack = inBrief(z.string(), (text, { stack }) =>
  typeof stack === 'string' && stack.includes(text as string) ? undefined : text,
);

export const metaFields = z.looseObject({
  via: notInBrief(z.string().optional()),
  window: windowField,
  ms: notInBrief(z.number().optional()),
  failed: usually(z.number().optional(), 0),
  hint: words().optional(),
  degraded: z.string().array().optional(),
  stale: z.string().array().optional(),
  handlerFailed: z.boolean().optional(),
  errors: z.object({ message: z.string(), source: z.string(), at: z.string().optional() }).array().optional(),
  error: z.looseObject({ name: unlessInStack, message: unlessInStack, stack: z.string().optional() }).optional(),
});

/** A reply as the `brief` option has it. What is picked from stays whole, so that every path leads somewhere. */
export function briefReply(
  reply: Reply,
  { output, beside = {}, answers }: Route,
  { pick, reader, appPath }: { pick?: string; reader: Reader; appPath: string },
): Reply {
  const brief: Record<string, unknown> = { ...reply };
  if (reply.ok && !pick && (!answers || answers === 'fields')) brief.data = briefOf(output, reply.data, appPath, true);
  for (const [name, schema] of Object.entries(beside)) brief[name] = briefOf(schema, brief[name], appPath);
  // Worded first, since it may hold no more than a tip that this reader has had.
  if (reply.meta)
    brief.meta = unlessEmpty(JSON.parse(stringifyFor(reader, briefOf(metaFields, reply.meta, appPath))) as object);
  return brief as unknown as Reply;
}
