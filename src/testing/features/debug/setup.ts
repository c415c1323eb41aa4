import { defineFeature } from '../../core/feature.js';
import { logsFeature } from '../logs/setup.js';
import { syntaxFeature } from '../syntax/setup.js';
import { explainHang } from './hangs.js';
import { Logpoints } from './logpoints.js';
import { pageTarget } from '../../core/debugger/pageTarget.js';

export const debugFeature = defineFeature({
  needs: [logsFeature, syntaxFeature],
  setup(core) {
    // Once a page is stuck, it is too late to ask for the means to see where.
    core.pages.beforeCode.push((page) => pageTarget(page).enable());
    core.pages.explainers.push(explainHang);
    return new Logpoints(core);
  },
});
