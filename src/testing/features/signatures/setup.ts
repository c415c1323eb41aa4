import { defineFeature } from '../../core/feature.js';
import { syntaxFeature } from '../syntax/setup.js';

/** Tells what a handler takes and does, from its running code and its source. It has no routes. */
export const signaturesFeature = defineFeature({ needs: [syntaxFeature] });
