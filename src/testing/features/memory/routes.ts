import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { PROCESSES } from '../../../shared/processes.js';
import { unlessEmpty } from '../../../shared/values/json.js';
import { choice, flag } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes } from '../../core/routing/route.js';
import { growthOf, largestGroups } from './growth.js';
import { writeHeapSnapshot } from './heapSnapshot.js';
import { memoryOutput } from './outputs.js';
import { readMemory } from './readMemory.js';
import { memoryFeature } from './setup.js';

const memory = defineRoute('POST /debug/memory', {
  name: 'memory',
  summary: 'Find a leak: heap, DOM nodes and IPC listeners, and what has grown since the last reading.',
  details: 'Each process collects its garbage first. See [What leaks](profiling.md#what-leaks).',
  input: z.object({
    snapshot: flag().optional().describe('Also writes a heap snapshot, and names its `file`.'),
    process: choice(PROCESSES).default('renderer').describe('Whose heap the snapshot is of.'),
  }),
  output: memoryOutput,
  async handle({ snapshot, process }, context) {
    if (context.window !== undefined) await context.pages.find(context);
    const reading = await readMemory(context);
    const file = snapshot ? await writeHeapSnapshot(process, context) : undefined;
    const state = context.get(memoryFeature);
    const growth = state.last && growthOf(state.last, reading);
    // A reading that nobody got must not hide the growth from the next one.
    if (!context.deadline.hasHungUp) state.last = reading;
    const { windows, processes, listeners, gaps } = reading;
    return ok({ windows, processes, ...largestGroups(listeners, 2), growth, file, gaps: unlessEmpty(gaps) });
  },
});

export const memoryRoutes = featureRoutes(memoryFeature, [memory]);
