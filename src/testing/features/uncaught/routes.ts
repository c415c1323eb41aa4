import { featureRoutes } from '../../core/routing/route.js';
import { uncaughtFeature } from './setup.js';

export const uncaughtRoutes = featureRoutes(uncaughtFeature, []);
