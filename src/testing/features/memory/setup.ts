import { defineFeature } from '../../core/feature.js';
import { channelsFeature } from '../channels/setup.js';
import { recordingFeature } from '../recording/setup.js';
import type { Reading } from './outputs.js';

export const memoryFeature = defineFeature({
  needs: [channelsFeature, recordingFeature],
  setup: (): { last?: Reading } => ({}),
});
