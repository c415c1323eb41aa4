import { z } from 'zod';
import { badOption, overLimit } from '../../../shared/failure.js';
import { MAX_BATCH_CALLS } from '../../../shared/limits.js';
import { isJsonObject, isTaggedUndefined, type Json } from '../../../shared/values/json.js';
import type { CallType } from '../../core/ipc/ipcCall.js';
import { decodeValue } from '../../core/routing/decodeValue.js';
import { failureFields } from '../../core/routing/envelope.js';
import { argumentList, choice, flag, text } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes, type Route } from '../../core/routing/route.js';
import { callInBatch, type Batch } from './batch.js';
import { callThroughPage } from './ipcProxy.js';
import { callsFeature } from './setup.js';

const viaOption = {
  via: choice(['bridge', 'ipcRenderer'])
    .optional()
    .describe(
      "`ipcRenderer` skips the page's bridge, and `bridge` insists on it. The default is the bridge if the page has one.",
    ),
};

function callRoute(type: CallType, docs: Pick<Route, 'summary' | 'gist' | 'details' | 'example' | 'output'>): Route {
  return defineRoute(`POST /ipc/${type}/CHANNEL`, {
    ...docs,
    name: type,
    input: z.object({
      channel: text(),
      args: argumentList(),
      ...viaOption,
    }),
    runsAppCode: true,
    body: 'arguments',
    handle: (call, context) => {
      const { requests, window, deadline } = context;
      return requests.run(context, (scope) => callThroughPage(context, { ...call, type, window, deadline, scope }));
    },
  });
}

const invoke = callRoute('invoke', {
  summary: "Invoke a channel from the page, and answer with the handler's result.",
  details:
    "The reply is the handler's envelope, or its value under `data`. `meta` has `via`, `window` and `ms`. After a throw, `meta.error` has the name, message, `code`, `cause` and main-side stack. `meta.hint` names a channel to prefer, or says that the bridge changed the arguments or, [once](requests.md#tips), that it [was skipped](discovery.md#how-a-call-reaches-its-handler).",
  output: z.unknown(),
  example: { body: { args: ['first', 2] } },
});

const send = callRoute('send', {
  summary: 'Send a message from the page, and answer once the main process has it.',
  details:
    '`data` is `{ received: true }`, with `returnValue` if a listener set one at once, as for `sendSync`, or if the channel is known to [reply with a push](trace.md#replies-that-come-as-pushes), which is waited for. A listener that throws at once makes it a `RUNTIME` failure with `meta.error`. An async listener is not waited for: what it throws later is in the logs.',
  output: z.object({ received: z.boolean(), returnValue: z.unknown().optional() }),
  example: { body: { args: [{ key: 'value' }] } },
});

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
  throw badOption(
    `calls[${index}] ${fault}. Nothing has run.`,
    'Write each call as {"channel":"NAME","args":[first, second]}.',
  );
}

const envelope = failureFields
  .partial()
  .extend({ ok: z.boolean(), ran: z.boolean().optional(), meta: z.looseObject({}).optional() });

const batch = defineRoute('POST /ipc/batch', {
  name: 'batch',
  summary: `Make up to ${MAX_BATCH_CALLS} calls in one round trip to the page, in order or at once.`,
  gist: 'Make many calls at once',
  details:
    '`data` has an envelope for each call, in order, and `meta.failed` counts those that failed. One failure costs no other call. `timeout` is for the whole batch. See [Batches](batches.md).',
  input: z.object({
    calls: calls.describe('Each is `{ channel, args? }`, of an invoke or a send channel.'),
    parallel: flag()
      .default(false)
      .describe('Begin them all at once. Otherwise each waits for the result of the one before.'),
    ...viaOption,
  }),
  runsAppCode: true,
  output: envelope.array(),
  listsEnvelopes: true,
  example: { body: { calls: [{ channel: 'CHANNEL', args: ['first', 2] }] } },
  handle(input, context) {
    if (input.calls.length > MAX_BATCH_CALLS) {
      throw overLimit(
        'too-many',
        `The batch has ${input.calls.length} calls, and the most is ${MAX_BATCH_CALLS}. Nothing has run.`,
        'Send them as several batches.',
      );
    }
    const asked = { ...input, calls: input.calls.map(callFrom) };
    return context.requests.run(context, (scope) => callInBatch(context, scope, asked));
  },
});

export const callsRoutes = featureRoutes(callsFeature, [invoke, send, batch]);
