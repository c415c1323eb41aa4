import { defineFeature } from '../../core/feature.js';
import { networkTapFeature } from '../networkTap/setup.js';
import { NetworkWatch } from './networkWatch.js';

export const networkFeature = defineFeature({
  needs: [networkTapFeature],
  setup(core) {
    const watch = new NetworkWatch(core);
    // Whoever drives the app may ask next what that has sent.
    core.requests.use(({ deadline }, _scope, next) => (watch.hasStarted ? next() : watch.ready(deadline).then(next)));
    return watch;
  },
});
