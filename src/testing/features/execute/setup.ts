import { defineFeature } from '../../core/feature.js';

export const executeFeature = defineFeature({});
