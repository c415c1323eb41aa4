import { defineFeature } from '../../core/feature.js';
import { callsFeature } from '../calls/setup.js';

export const bridgeFeature = defineFeature({ needs: [callsFeature] });
