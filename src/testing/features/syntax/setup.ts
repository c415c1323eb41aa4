import { defineFeature } from '../../core/feature.js';

/** Reads JavaScript and TypeScript for other features. `syntax.ts` is the way in. */
export const syntaxFeature = defineFeature({});
