import { advice, mention } from '../../../shared/advice.js';
import { withMeta, type Reply } from '../../../shared/failure.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { defineFeature } from '../../core/feature.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { networkFeature } from '../network/setup.js';
import { networkTapFeature } from '../networkTap/setup.js';
import { FaultSwitch } from './faultSwitch.js';
import type { NetworkFault } from './networkFaults.js';

const faultMet = (): { fault?: NetworkFault } => ({});

export const networkFaultsFeature = defineFeature({
  needs: [networkFeature, networkTapFeature],
  setup(core) {
    const { requests, redactor, get } = core;
    get(networkTapFeature).log.on('faulted', ({ scope, fault }) => {
      if (scope) scope.data(faultMet).fault ??= fault as NetworkFault;
    });
    requests.annotate((reply, scope) => withFault(reply, scope, redactor));
    return new FaultSwitch(core);
  },
});

/** A failure that a fault has brought about is no reason to fix the handler. */
function withFault(reply: Reply, scope: RequestScope, redactor: Redactor): Reply {
  const { fault } = scope.data(faultMet);
  if (!fault) return reply;
  const noted = withMeta(reply, { networkFault: fault.show(redactor) });
  if (noted.ok || !(fault.replaces || noted.reason === 'timeout')) return noted;
  return {
    ...noted,
    recovery: advice`This may be the doing of the fault in meta.networkFault. Remove it with ${mention('DELETE /dev/network/faults')}.`,
  };
}
