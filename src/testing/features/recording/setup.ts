// What `ran`, `profile` and `memory` share: one recording around a request, the app's own code, and files for output.
import { defineFeature } from '../../core/feature.js';
import { Turns } from './turns.js';

export const recordingFeature = defineFeature({ setup: () => new Turns() });
