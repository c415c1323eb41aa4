import { defineFeature } from '../../core/feature.js';
import { channelsFeature } from '../channels/setup.js';
import { mainHolder } from './holders.js';
import { mainSeed } from './mainSeeds.js';

export const storesFeature = defineFeature({
  needs: [channelsFeature],
  setup: ({ get }) => mainHolder(mainSeed(get(channelsFeature))),
});
