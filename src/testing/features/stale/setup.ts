import { defineFeature } from '../../core/feature.js';

export const staleFeature = defineFeature({});
