import { defineFeature } from '../../core/feature.js';
import { channelsFeature } from '../channels/setup.js';
import { traceFeature } from '../trace/setup.js';
import { CallMatcher } from './callMatcher.js';

export const callsFeature = defineFeature({
  needs: [channelsFeature, traceFeature],
  setup: ({ tap }) => new CallMatcher(tap),
});
