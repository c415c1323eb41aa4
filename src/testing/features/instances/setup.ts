import { defineFeature } from '../../core/feature.js';

export const instancesFeature = defineFeature({});
