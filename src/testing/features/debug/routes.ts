import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { registry } from '../../../main/registry.js';
import { noHandler } from '../calls/callFailures.js';
import { receiversOf } from '../channels/catalog.js';
import { logpointsOf } from './logpoints.js';
import { readScopes, type Scope } from '../scopes/scopes.js';
import type { Inspect } from '../execute/evaluate.js';
import { inspectInMain } from '../execute/inMain.js';
import { runCode } from '../execute/runCode.js';
import { Failure, invalid } from '../../../shared/failure.js';
import { SOURCES } from '../logs/logBuffer.js';
import { handlerOf } from '../../core/ipc/invokeHandlers.js';
import type { Json } from '../../../shared/values/json.js';
import { choice, integer, text } from '../../core/routing/inputs.js';
import { defineRoute, type Context } from '../../core/routing/route.js';
import { outputs } from '../../core/routing/outputs.js';

const addLogpoint = defineRoute({
  name: 'addLogpoint',
  method: 'POST',
  path: '/debug/logpoints',
  summary: 'Record an expression each time a line of your source runs, with no restart and no pause.',
  details: '`data` is the logpoint, with the file and the line that it is on. See [Logpoints](debugging.md#logpoints).',
  input: z.object({
    file: text().describe('Any unique end of a path, in the original source.'),
    line: integer(1).describe('From 1. The expression is read before the line runs.'),
    expression: text().describe('JavaScript, in the scope of that line.'),
  }),
  output: outputs.logpoint,
  example: { body: { file: 'src/main.ts', line: 12, expression: '({ id, count })' } },
  handle: async (spec, context) => ok((await logpointsOf(context.harness).add(spec, context)).toJSON()),
});

const listLogpoints = defineRoute({
  name: 'logpoints',
  method: 'GET',
  path: '/debug/logpoints',
  summary: 'List the logpoints, with what they have recorded.',
  details:
    '`data: [{ id, file, line, expression, process, count, hits: [{ time, value }] }]`, with the last 100 hits. A hit whose expression threw has `error`.',
  input: z.object({}),
  output: outputs.logpoints,
  handle: (_input, { harness }) => ok(Array.from(logpointsOf(harness).all.values(), (logpoint) => logpoint.toJSON())),
});

const removeLogpoints = defineRoute({
  name: 'removeLogpoints',
  method: 'DELETE',
  path: '/debug/logpoints',
  summary: 'Remove the logpoints.',
  details: 'Answers as `GET` would, with those that are left.',
  input: z.object({ id: integer(1).optional().describe('Only this one.') }),
  output: outputs.logpoints,
  async handle({ id }, context) {
    const logpoints = logpointsOf(context.harness);
    const meant = [...logpoints.all.values()].filter((logpoint) => (id ?? logpoint.id) === logpoint.id);
    if (id !== undefined && meant.length === 0) {
      throw new Failure({
        code: 'NOT_FOUND',
        reason: 'unknown-logpoint',
        detail: `There is no logpoint ${id}.`,
        recovery: 'GET /debug/logpoints lists them.',
      });
    }
    await logpoints.remove(meant, context.deadline);
    return listLogpoints.handle({}, context);
  },
});

/** The app's own functions for a channel, without our wrappers: its handler, then its listeners. */
async function functionsOf(typed: string, context: Context): Promise<unknown[]> {
  const { catalog, pages } = context.harness;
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
  const call = { type: 'invoke', channel } as const;
  throw noHandler(call, page?.id ?? pages.default()?.id ?? 0, catalog.windowsHandling(call));
}

const scopes = defineRoute({
  name: 'scopes',
  method: 'POST',
  path: '/debug/scopes',
  summary: "Read the variables that a function or a channel's handler has captured, such as a module's cache.",
  details:
    '`data: { scopes: [{ type, variables: { NAME: value } }] }`, innermost first. See [Closure variables](debugging.md#closure-variables).',
  input: z.object({
    js: text().optional().describe('Code whose last value is the function.'),
    process: choice(SOURCES).default('renderer').describe('Where `js` runs.'),
    channel: text().optional().describe('A channel, in place of `js`, for its handler in the main process.'),
    index: integer(0).default(0).describe('Which function, for a channel that has several.'),
    name: text().optional().describe('Only this variable, at up to 1 MB in place of 2 KB.'),
  }),
  output: outputs.scopes,
  body: 'script',
  example: { body: { channel: 'CHANNEL' } },
  async handle({ js, process, channel, index, name }, context) {
    const { harness, deadline } = context;
    if ((js === undefined) === (channel === undefined)) {
      throw invalid(
        'bad-option',
        'Give either "js" or "channel".',
        'Send {"channel":"NAME"} or {"js":"someFunction"}.',
      );
    }
    const mask = (scope: Scope): Scope => ({
      ...scope,
      variables: harness.redactor.json(scope.variables) as Scope['variables'],
    });
    const inspect: Inspect = async (send, value) =>
      ({ scopes: (await readScopes(send, value, name)).map(mask) }) as unknown as Json;
    if (js !== undefined) return runCode({ js, process, path: '/debug/scopes', inspect }, context);

    const functions = await functionsOf(channel as string, context);
    if (index >= functions.length)
      throw invalid('bad-option', `"${channel}" has ${functions.length} functions.`, 'Count index from 0.');
    const hint = `"${channel}" has ${functions.length} functions. This is index=${index}.`;
    return {
      ...ok(await inspectInMain(functions[index], inspect, deadline)),
      meta: functions.length > 1 ? { hint } : undefined,
    };
  },
});

export const debugOperations = [addLogpoint, listLogpoints, removeLogpoints, scopes];
