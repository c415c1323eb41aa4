import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { callFunction } from './callFunction.js';
import { listFunctions } from './listFunctions.js';
import { asCause } from '../effects/gatherEffects.js';
import { argumentList, effectOptions, text } from '../../core/routing/inputs.js';
import { defineRoute } from '../../core/routing/route.js';
import { outputs } from '../../core/routing/outputs.js';

const list = defineRoute({
  name: 'bridge',
  method: 'GET',
  path: '/bridge',
  summary: "List the functions that the app's preload exposes to the page.",
  details:
    '`data: [{ path, channel? }]`, nested functions included. `channel` is the one that the function was seen to use, before its first `await`, since the page loaded. Without isolation, only a `/bridge/call` shows it. One that used several has them all in `channels`. One that takes its channel as an argument has neither. `unread` marks a getter, in a page without isolation: it may hold functions, but is read only to call one.',
  input: z.object({}),
  output: outputs.functions,
  handle: async (_input, { harness, window, deadline }) => ok(await listFunctions(harness.pages, { window, deadline })),
});

const call = defineRoute({
  name: 'call',
  method: 'POST',
  path: '/bridge/call/PATH',
  summary: 'Call a function from /bridge, as the page would.',
  details:
    "The body holds the function's arguments, and the reply is its awaited result, as for `/ipc/invoke`. `meta.channel` is the channel that it used. If the handler threw, `meta.error` has the main-side stack. A callback cannot be passed: use `/test/execute` for that.",
  input: z.object({ path: text(), args: argumentList(), ...effectOptions }),
  output: outputs.any,
  body: 'arguments',
  example: { body: { args: ['first', 2] } },
  handle: (input, { harness, window, deadline }) =>
    asCause(harness, deadline, input, (scope) => callFunction(harness, { ...input, window, deadline, scope })),
});

export const bridgeOperations = [list, call];
