import { defineFeature } from '../../core/feature.js';
import { logsFeature } from '../logs/setup.js';
import { traceFeature } from '../trace/setup.js';

export const eventsFeature = defineFeature({ needs: [logsFeature, traceFeature] });
