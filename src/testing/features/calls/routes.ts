import { z } from 'zod';
import { callInBatch, type Batch } from './batch.js';
import { Failure, invalid } from '../../../shared/failure.js';
import { decodeValue } from '../../http/jsonBody.js';
import { MAX_BATCH_CALLS } from '../../../shared/limits.js';
import { isJsonObject, isTaggedUndefined, type Json } from '../../../shared/values/json.js';
import { effectOptions, flag, viaOption } from '../../core/routing/inputs.js';
import { defineRoute } from '../../core/routing/route.js';
import { outputs } from '../../core/routing/outputs.js';

const CALL = z.object({ channel: z.string(), args: z.array(z.unknown()).optional() });
const calls = z
  .array(z.unknown(), { error: 'must be a list' })
  .meta({ items: z.toJSONSchema(CALL, { io: 'input', target: 'openapi-3.0' }) });

/** By hand, to name the entry that is wrong. */
function callFrom(entry: unknown, index: number): Batch['calls'][number] {
  const { channel, args = [], ...others } = isJsonObject(entry) ? entry : ({} as Record<string, Json>);
  const list = args === null || isTaggedUndefined(args) ? [] : args;
  const [other] = Object.keys(others);
  if (typeof channel === 'string' && Array.isArray(list) && other === undefined)
    return { channel, args: list.map(decodeValue) };
  const fault =
    typeof channel !== 'string'
      ? 'has no "channel"'
      : other
        ? `has a field "${other}"`
        : 'has "args" that is not a list';
  throw invalid(
    'bad-option',
    `calls[${index}] ${fault}. Nothing has run.`,
    'Write each call as {"channel":"NAME","args":[first, second]}.',
  );
}

export const batchOperation = defineRoute({
  name: 'batch',
  method: 'POST',
  path: '/ipc/batch',
  summary: `Make up to ${MAX_BATCH_CALLS} calls in one trip to the page, in order or at once.`,
  details:
    '`data` has an envelope for each call, in order, and `meta.failed` counts those that failed. One failure costs no other call. `timeout` is for the whole batch. See [Batches](requests.md#batches).',
  input: z.object({
    calls: calls.describe('Each is `{ channel, args? }`, of an invoke or a send channel.'),
    parallel: flag()
      .default(false)
      .describe('Begin them all at once. Otherwise each waits for the result of the one before.'),
    ...viaOption,
    ...effectOptions,
  }),
  output: outputs.envelopes,
  listsEnvelopes: true,
  example: { body: { calls: [{ channel: 'CHANNEL', args: ['first', 2] }] } },
  handle(input, { harness, window, deadline }) {
    if (input.calls.length > MAX_BATCH_CALLS) {
      throw new Failure({
        code: 'LIMIT_EXCEEDED',
        reason: 'too-many',
        detail: `The batch has ${input.calls.length} calls, and the most is ${MAX_BATCH_CALLS}. Nothing has run.`,
        recovery: 'Send them as several batches.',
      });
    }
    return callInBatch(harness, { ...input, calls: input.calls.map(callFrom), window, deadline });
  },
});
