import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { flag, integer } from '../../core/routing/inputs.js';
import { defineRoute, featureRoutes, type Addition } from '../../core/routing/route.js';
import { profileOutput } from './report.js';
import { profileFeature } from './setup.js';
import { profileFor } from './takeProfile.js';

const MAX_MS = 60_000;

const profile = defineRoute('POST /debug/profile', {
  name: 'profile',
  summary: 'Name the functions that take the time, for a while.',
  details:
    '`data` is what `?profile=true` adds to a call, for whatever the app does meanwhile. See [Why it was slow](profiling.md#why-it-was-slow).',
  input: z.object({ ms: integer(1, MAX_MS).default(1000).describe('How long, within `timeout`.') }),
  output: profileOutput,
  example: { body: { ms: 2000 } },
  handle: async ({ ms }, context) => ok(await profileFor(ms, context)),
});

const onCallsAndActions: Addition = {
  appliesTo: ({ runsAppCode = false }) => runsAppCode,
  input: { profile: flag().optional().describe('Adds [where the time went](profiling.md#why-it-was-slow).') },
  beside: { profile: profileOutput },
};

export const profileRoutes = featureRoutes(profileFeature, [profile], [onCallsAndActions]);
