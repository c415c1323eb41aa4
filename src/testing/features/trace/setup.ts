import { defineFeature } from '../../core/feature.js';
import { portsFeature } from '../ports/setup.js';
import { Trace } from './trace.js';

export const traceFeature = defineFeature({ needs: [portsFeature], setup: ({ tap }) => new Trace(tap) });
