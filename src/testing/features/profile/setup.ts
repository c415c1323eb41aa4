import { defineFeature } from '../../core/feature.js';
import { recordingFeature } from '../recording/setup.js';
import { profileWork } from './takeProfile.js';

export const profileFeature = defineFeature({
  needs: [recordingFeature],
  setup(core) {
    core.requests.use((request, scope, next) =>
      request.input.profile ? profileWork(core, request, scope, next) : next(),
    );
  },
});
