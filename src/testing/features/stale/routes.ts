import { featureRoutes } from '../../core/routing/route.js';
import { staleFeature } from './setup.js';

export const staleRoutes = featureRoutes(staleFeature, []);
