import { withMeta } from '../../../shared/failure.js';
import { defineFeature } from '../../core/feature.js';
import { logsFeature } from '../logs/setup.js';
import { StaleCode } from './staleCode.js';

export const staleFeature = defineFeature({
  needs: [logsFeature],
  setup(core) {
    const staleCode = new StaleCode(core);
    core.requests.annotate((reply, scope) => {
      // A batch says it once.
      const stale = scope.parent ? [] : staleCode.list();
      return stale.length > 0 ? withMeta(reply, { stale }) : reply;
    });
    return staleCode;
  },
});
