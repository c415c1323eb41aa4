import { defineFeature } from '../../core/feature.js';
import { channelsFeature } from '../channels/setup.js';
import { debugFeature } from '../debug/setup.js';
import { executeFeature } from '../execute/setup.js';
import { signaturesFeature } from '../signatures/setup.js';
import { syntaxFeature } from '../syntax/setup.js';
import { closureOf } from './closure.js';

export const scopesFeature = defineFeature({
  needs: [channelsFeature, debugFeature, executeFeature, signaturesFeature, syntaxFeature],
  setup({ get }) {
    get(executeFeature).closureFor = ({ scopeOf }, context) =>
      typeof scopeOf === 'string' ? closureOf(scopeOf, context) : undefined;
  },
});
