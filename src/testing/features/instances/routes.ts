import { featureRoutes } from '../../core/routing/route.js';
import { instancesFeature } from './setup.js';

export const instancesRoutes = featureRoutes(instancesFeature, []);
