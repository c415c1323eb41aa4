import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { registry } from '../../../main/registry.js';
import { badOption } from '../../../shared/failure.js';
import { PROCESSES } from '../../../shared/processes.js';
import { handlerOf } from '../../core/ipc/invokeHandlers.js';
import { choice, integer, text } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes, type Context } from '../../core/routing/route.js';
import { receiversOf } from '../channels/catalog.js';
import { channelsFeature } from '../channels/setup.js';
import type { Inspect } from '../execute/evaluate.js';
import { inspectInMain } from '../execute/inMain.js';
import { runCode } from '../execute/runCode.js';
import { closureScope, readScopes, type Scope } from './scopes.js';
import { scopesFeature } from './setup.js';

/** The app's own functions for a channel, without our wrappers: its handler, then its listeners. */
async function functionsOf(typed: string, context: Context): Promise<unknown[]> {
  const { pages } = context;
  const catalog = context.get(channelsFeature);
  const channel = catalog.resolve(typed);
  const page = context.window === undefined ? undefined : await pages.find(context);
  const receivers = page ? receiversOf(page).toReversed() : catalog.allReceivers();
  const registered = [
    ...receivers.flatMap((ipc) => handlerOf(ipc, channel) ?? []),
    ...receivers.flatMap((ipc) => ipc.listeners(channel)),
  ];
  const unwrap = (wrapper: object): object =>
    registry.originals.has(wrapper) ? unwrap(registry.originals.get(wrapper) as object) : wrapper;
  if (registered.length > 0) return registered.map(unwrap);
  throw catalog.noHandler({ type: 'invoke', channel }, page?.id ?? pages.default()?.id ?? 0);
}

const output = z.object({ scopes: closureScope.array() });
type Scopes = z.output<typeof output>;

const scopes = defineRoute('POST /debug/scopes', {
  name: 'scopes',
  summary: "Read the variables that a function or a channel's handler has captured, such as a module's cache.",
  details: 'The innermost scope comes first. See [Closure variables](debugging.md#closure-variables).',
  input: z.object({
    js: text().optional().describe('Code whose last value is the function.'),
    process: choice(PROCESSES).default('renderer').describe('Where `js` runs.'),
    channel: text().optional().describe('A channel, in place of `js`, for its handler in the main process.'),
    index: integer(0).default(0).describe('Which function, for a channel that has several.'),
    name: text().optional().describe('Only this variable, at up to 1 MB in place of 2 KB.'),
  }),
  output,
  body: 'script',
  example: { body: { channel: 'CHANNEL' } },
  async handle({ js, process, channel, index, name }, context) {
    const { redactor, deadline } = context;
    if ((js === undefined) === (channel === undefined))
      throw badOption('Give either "js" or "channel".', 'Send {"channel":"NAME"} or {"js":"someFunction"}.');
    const mask = (scope: Scope): Scope => ({
      ...scope,
      variables: redactor.json(scope.variables) as Scope['variables'],
    });
    const inspect: Inspect<Scopes> = async (send, value) => ({
      scopes: (await readScopes(send, value, name)).map(mask),
    });
    if (js !== undefined) return runCode({ js, process, path: '/debug/scopes', inspect }, context);

    const functions = await functionsOf(channel as string, context);
    if (index >= functions.length)
      throw badOption(`"${channel}" has ${functions.length} functions.`, 'Count index from 0.');
    const hint = `"${channel}" has ${functions.length} functions. This is index=${index}.`;
    return {
      ...ok(await inspectInMain(functions[index], inspect, deadline)),
      meta: functions.length > 1 ? { hint } : undefined,
    };
  },
});

export const scopesRoutes = featureRoutes(scopesFeature, [scopes]);
