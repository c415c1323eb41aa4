import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { advice, option } from '../../../shared/advice.js';
import { badOption } from '../../../shared/failure.js';
import { PROCESSES } from '../../../shared/processes.js';
import { choice, integer, text, words } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes, type Addition } from '../../core/routing/route.js';
import type { Inspect } from '../execute/evaluate.js';
import { inspectInMain } from '../execute/inMain.js';
import { runCode } from '../execute/runCode.js';
import { behindWrappers, registeredFor } from './handlers.js';
import { closureScope, readScopes } from './scopes.js';
import { scopesFeature } from './setup.js';

const output = z.object({ scopes: closureScope.array(), hint: words().optional() });
type Scopes = z.output<typeof output>;

const HOW_TO_SEE_MORE = advice`Read any one variable with ${option('name', 'NAME')}, or allow more with ${option('maxBytes', 'N')}.`;

const scopes = defineRoute('POST /debug/scopes', {
  name: 'scopes',
  summary: "Read the variables that a function or a channel's handler has captured, such as a module's cache.",
  details:
    'The innermost scope comes first, and in each the variables that the function names. The reply stays under 6 KB unless `maxBytes` allows more. See [Closure variables](debugging.md#closure-variables).',
  input: z.object({
    js: text().optional().describe('Code whose last value is the function.'),
    process: choice(PROCESSES).default('renderer').describe('Where `js` runs.'),
    channel: text().optional().describe('A channel, in place of `js`, for its handler in the main process.'),
    index: integer(0).default(0).describe('Which function, for a channel that has several.'),
    name: text().optional().describe('Only this variable, at up to 1 MB.'),
  }),
  output,
  body: 'script',
  example: { body: { channel: 'CHANNEL' } },
  async handle({ js, process, channel, index, name }, context) {
    if ((js === undefined) === (channel === undefined))
      throw badOption('Give either "js" or "channel".', 'Send {"channel":"NAME"} or {"js":"someFunction"}.');
    const inspect: Inspect<Scopes> = async (send, value) => {
      const found = await readScopes(send, value, context, name);
      const isCut = found.some(({ omitted, more }) => omitted ?? more);
      return { scopes: found, hint: isCut ? HOW_TO_SEE_MORE : undefined };
    };
    if (js !== undefined) return runCode({ js, process, path: '/debug/scopes', inspect }, context);

    const functions = await registeredFor(channel as string, context);
    const registered = functions[index];
    if (!registered) throw badOption(`"${channel}" has ${functions.length} functions.`, 'Count index from 0.');
    const hint = `"${channel}" has ${functions.length} functions. This is index=${index}.`;
    return {
      ...ok(await inspectInMain(await behindWrappers(registered, context), inspect, context.deadline)),
      meta: functions.length > 1 ? { hint } : undefined,
    };
  },
});

const scopeOf: Addition = {
  appliesTo: ({ name }) => name === 'execute',
  input: { scopeOf: text().optional().describe("A channel. The code runs in main, and sees its handler's variables.") },
};

export const scopesRoutes = featureRoutes(scopesFeature, [scopes], [scopeOf]);
