import { defineFeature } from '../../core/feature.js';
import { Trace } from './trace.js';

export const traceFeature = defineFeature({ setup: ({ tap }) => new Trace(tap) });
