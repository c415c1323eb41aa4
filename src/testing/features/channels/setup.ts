import { defineFeature } from '../../core/feature.js';
import { signaturesFeature } from '../signatures/setup.js';
import { statsFeature } from '../stats/setup.js';
import { unsentFeature } from '../unsent/setup.js';
import { Catalog } from './catalog.js';
import { Discovery } from './discovery.js';

export const channelsFeature = defineFeature({
  needs: [statsFeature, signaturesFeature, unsentFeature],
  setup({ tap, pages, settings, get }) {
    const discovery = new Discovery(tap);
    const catalog = new Catalog(pages, discovery);
    settings.on('given', ({ channels, metadata }) => catalog.add(channels, metadata));
    get(statsFeature).on('reset', () => discovery.pushed.forEach((pushed) => (pushed.calls = 0)));
    return catalog;
  },
});
