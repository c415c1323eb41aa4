import { defineFeature } from '../../core/feature.js';
import { Stats } from './stats.js';

export const statsFeature = defineFeature({ setup: ({ tap, redactor }) => new Stats(tap, redactor) });
