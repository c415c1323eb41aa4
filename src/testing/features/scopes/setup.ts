import { defineFeature } from '../../core/feature.js';
import { channelsFeature } from '../channels/setup.js';
import { executeFeature } from '../execute/setup.js';

export const scopesFeature = defineFeature({ needs: [channelsFeature, executeFeature] });
