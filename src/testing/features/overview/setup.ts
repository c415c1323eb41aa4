import { defineFeature } from '../../core/feature.js';
import { channelsFeature } from '../channels/setup.js';

export const overviewFeature = defineFeature({ needs: [channelsFeature] });
