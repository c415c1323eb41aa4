import { defineFeature } from '../../core/feature.js';
import { channelsFeature } from '../channels/setup.js';
import { logsFeature } from '../logs/setup.js';
import { statsFeature } from '../stats/setup.js';
import { storesFeature } from '../stores/setup.js';

export const stateFeature = defineFeature({ needs: [channelsFeature, logsFeature, statsFeature, storesFeature] });
