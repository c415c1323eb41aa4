import { z } from 'zod';
import { unlessEmpty } from '../../../shared/values/json.js';
import { flag } from '../../core/routing/inputs.js';
import { featureRoutes, type Addition } from '../../core/routing/route.js';
import { failedPageBuild } from './pageBuild.js';
import { staleFeature } from './setup.js';
import { staleCode } from './staleFailure.js';

const inHealth: Addition = {
  appliesTo: ({ name }) => name === 'health',
  input: { fresh: flag().optional().describe('With `wait`: also hold the reply until nothing is `stale`.') },
  output: { stale: z.string().array().optional() },
  read: ({ get }) => ({ stale: unlessEmpty(get(staleFeature).list(true)) }),
  async obstacle(context, found) {
    if (!context.input.fresh) return undefined;
    const code = context.get(staleFeature);
    const stale = code.list(true);
    if (stale.length > 0) return staleCode(context, stale);
    // The file that has thrown is as it was built, so no fix is on its way.
    const { at } = (found?.reply.reason === 'preload-error' ? found.reply.data : {}) as { at?: string };
    if (found && at && code.follows(at.replace(/:\d+$/, ''))) return { failure: found, isFinal: true };
    return failedPageBuild(context);
  },
};

export const staleRoutes = featureRoutes(staleFeature, [], [inHealth]);
