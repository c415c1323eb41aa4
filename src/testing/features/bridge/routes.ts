import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { argumentList, text } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { FunctionCall } from './functionCall.js';
import { functionEntry, listFunctions } from './listFunctions.js';
import { bridgeFeature } from './setup.js';

const list = defineRoute('GET /bridge', {
  name: 'bridge',
  summary: "List the functions that the app's preload exposes to the page.",
  details:
    'Nested functions are included. `channel` is the one that the function was seen to use, before its first `await`, since the page loaded. Without isolation, only a `/bridge/call` shows it. One that used several has them all in `channels`. One that takes its channel as an argument has neither. `unread` marks a getter, in a page without isolation: it may hold functions, but is read only to call one.',
  output: functionEntry.array(),
  handle: async (_input, context) => ok(await listFunctions(context.pages, context)),
});

const call = defineRoute('POST /bridge/call/PATH', {
  name: 'call',
  summary: 'Call a function that the preload exposes, as the page would.',
  details:
    "The body holds the function's arguments, and the reply is its awaited result, as for `/ipc/invoke`. `meta.channel` is the channel that it used. If the handler threw, `meta.error` has the main-side stack. A callback cannot be passed: use `/test/execute` for that.",
  input: z.object({ path: text(), args: argumentList() }),
  runsAppCode: true,
  output: z.unknown(),
  body: 'arguments',
  example: { body: { args: ['first', 2] } },
  handle: (input, context) =>
    context.requests.run(context, async (scope) => {
      const request = { ...input, deadline: context.deadline, scope };
      return new FunctionCall(context, await context.pages.ready(context), request).reply();
    }),
});

export const bridgeRoutes = featureRoutes(bridgeFeature, [list, call]);
