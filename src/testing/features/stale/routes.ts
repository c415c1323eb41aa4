import { z } from 'zod';
import { advice, mention } from '../../../shared/advice.js';
import { notReady } from '../../../shared/failure.js';
import { MAX_OUTPUT_LINE, OUTPUT_LINES } from '../../../shared/limits.js';
import { clip, unlessEmpty } from '../../../shared/values/json.js';
import { flag } from '../../core/routing/inputs.js';
import { featureRoutes, type Addition } from '../../core/routing/route.js';
import { logsFeature } from '../logs/setup.js';
import { staleFeature } from './setup.js';

const inHealth: Addition = {
  appliesTo: ({ name }) => name === 'health',
  input: { fresh: flag().optional().describe('With `wait`: also hold the reply until nothing is `stale`.') },
  output: { stale: z.string().array().optional() },
  read: ({ get }) => ({ stale: unlessEmpty(get(staleFeature).list(true)) }),
  obstacle({ input, get, run }) {
    const stale = input.fresh ? get(staleFeature).list(true) : [];
    if (stale.length === 0) return undefined;
    const { entries } = get(logsFeature).page<{ msg: string }>({ source: 'command' }, { limit: OUTPUT_LINES });
    const output = entries.map(({ msg }) => clip(msg, MAX_OUTPUT_LINE));
    const restart = run ? advice` with ${mention('POST /control/restart')}` : '';
    return notReady(
      'stale-code',
      `The app still runs code from before the last change to ${stale.join(', ')}.`,
      advice`If the build failed, fix it${run && ': data.output has its last lines'}. If nothing rebuilds on a save, build and restart the app${restart}. For a preload, it is enough to build and reload each window with ${mention('POST /control/reload')}.`,
      { data: run && { output } },
    );
  },
};

export const staleRoutes = featureRoutes(staleFeature, [], [inHealth]);
