import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { advice, mention } from '../../../shared/advice.js';
import { notFound } from '../../../shared/failure.js';
import { integer } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { logpointEntry } from './logpoint.js';
import { logpointSpec } from './logpoints.js';
import { debugFeature } from './setup.js';

const addLogpoint = defineRoute('POST /debug/logpoints', {
  name: 'addLogpoint',
  summary: 'Record an expression each time a line of your source runs, with no restart and no pause.',
  details: '`data` is the logpoint, with the file and the line that it is on. See [Logpoints](debugging.md#logpoints).',
  input: logpointSpec,
  output: logpointEntry,
  example: { body: { file: 'src/main.ts', line: 12, expression: '({ id, count })' } },
  handle: async (spec, context) => ok((await context.get(debugFeature).add(spec, context)).toJSON()),
});

const listLogpoints = defineRoute('GET /debug/logpoints', {
  name: 'logpoints',
  summary: 'List the logpoints, with what they have recorded.',
  details: 'Each has its last 100 hits. A hit whose expression threw has `error`.',
  output: logpointEntry.array(),
  handle: (_input, { get }) => ok(Array.from(get(debugFeature).all.values(), (logpoint) => logpoint.toJSON())),
});

const removeLogpoints = defineRoute('DELETE /debug/logpoints', {
  name: 'removeLogpoints',
  summary: 'Remove the logpoints.',
  details: 'Answers as `GET` would, with those that are left.',
  input: z.object({ id: integer(1).optional().describe('Only this one.') }),
  output: logpointEntry.array(),
  async handle({ id }, context) {
    const logpoints = context.get(debugFeature);
    const meant = [...logpoints.all.values()].filter((logpoint) => (id ?? logpoint.id) === logpoint.id);
    if (id !== undefined && meant.length === 0) {
      throw notFound(
        'unknown-logpoint',
        `There is no logpoint ${id}.`,
        advice`${mention('GET /debug/logpoints')} lists them.`,
      );
    }
    await logpoints.remove(meant, context.deadline);
    return listLogpoints.handle({}, context);
  },
});

export const debugRoutes = featureRoutes(debugFeature, [addLogpoint, listLogpoints, removeLogpoints]);
