import { z } from 'zod';
import { advice, mention } from '../../../shared/advice.js';
import { notReady } from '../../../shared/failure.js';
import { unlessEmpty } from '../../../shared/values/json.js';
import { flag } from '../../core/routing/inputs.js';
import { featureRoutes, type Addition } from '../../core/routing/route.js';
import { staleFeature } from './setup.js';

const inHealth: Addition = {
  appliesTo: ({ name }) => name === 'health',
  input: { fresh: flag().optional().describe('With `wait`: also hold the reply until nothing is `stale`.') },
  output: { stale: z.string().array().optional() },
  read: ({ get }) => ({ stale: unlessEmpty(get(staleFeature).list(true)) }),
  obstacle({ input, get }) {
    const stale = input.fresh ? get(staleFeature).list(true) : [];
    if (stale.length === 0) return undefined;
    return notReady(
      'stale-code',
      `The app still runs code from before the last change to ${stale.join(', ')}.`,
      advice`If the build failed, fix it. If nothing rebuilds on a save, build and restart the app. For a preload, it is enough to build and reload each window with ${mention('POST /control/reload')}.`,
    );
  },
};

export const staleRoutes = featureRoutes(staleFeature, [], [inHealth]);
