import { MAX_TIMEOUT_MS } from '../../../shared/limits.js';
import { flag, integer } from '../../core/routing/inputs.js';
import { featureRoutes, type Addition } from '../../core/routing/route.js';
import { effectsOutput } from './gatherEffects.js';
import { effectsFeature } from './setup.js';

const onCallsAndActions: Addition = {
  appliesTo: ({ runsAppCode = false }) => runsAppCode,
  input: {
    effects: flag()
      .optional()
      .describe('Adds [what it changed on screen and in state](effects.md), its logs, IPC and I/O.'),
    settle: integer(0, MAX_TIMEOUT_MS).optional().describe('Milliseconds to wait for late effects, within `timeout`.'),
  },
  beside: { effects: effectsOutput },
};

export const effectsRoutes = featureRoutes(effectsFeature, [], [onCallsAndActions]);
