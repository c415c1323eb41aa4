import { flag } from '../../core/routing/inputs.js';
import { featureRoutes, type Addition } from '../../core/routing/route.js';
import { ranOutput } from './report.js';
import { ranFeature } from './setup.js';

const onCallsAndActions: Addition = {
  appliesTo: ({ runsAppCode = false }) => runsAppCode,
  input: {
    ran: flag().optional().describe('Adds [the functions that ran](profiling.md#what-ran), and swallowed errors.'),
  },
  beside: { ran: ranOutput },
};

export const ranRoutes = featureRoutes(ranFeature, [], [onCallsAndActions]);
