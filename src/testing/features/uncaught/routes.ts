import { z } from 'zod';
import { PROCESSES } from '../../../shared/processes.js';
import { featureRoutes, type Addition } from '../../core/routing/route.js';
import { uncaughtFeature } from './setup.js';

const newest = z.object({
  message: z.string(),
  source: z.enum(PROCESSES),
  at: z.string().optional(),
  time: z.string(),
});

const inHealth: Addition = {
  appliesTo: ({ name }) => name === 'health',
  output: { errors: z.object({ count: z.number(), newest }).optional() },
  read: ({ get }) => ({ errors: get(uncaughtFeature).summary() }),
};

export const uncaughtRoutes = featureRoutes(uncaughtFeature, [], [inHealth]);
