import { defineFeature } from '../../core/feature.js';

export const controlFeature = defineFeature({});
