import { advice, mention } from '../../../shared/advice.js';
import { withMeta, type Reply } from '../../../shared/failure.js';
import { defineFeature } from '../../core/feature.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { channelsFeature } from '../channels/setup.js';
import { statsFeature } from '../stats/setup.js';
import { Fault, Faults } from './faults.js';

export const faultsFeature = defineFeature({
  needs: [channelsFeature, statsFeature],
  setup({ tap, requests }) {
    const faults = new Faults();
    tap.use((call) => faults.take(call));
    requests.annotate(withFault);
    return faults;
  },
});

/** A failure that a fault has brought about is no reason to fix the handler. */
function withFault(reply: Reply, scope: RequestScope): Reply {
  const { calls, suspects } = trafficOf(scope);
  const fault = [...calls, ...suspects].map((call) => call.interception).find((each) => each instanceof Fault);
  if (!fault) return reply;
  const noted = withMeta(reply, { fault: fault.toJSON() });
  if (noted.ok || (fault.spec.fail === undefined && !(noted.reason === 'timeout' && fault.hold))) return noted;
  return {
    ...noted,
    recovery: advice`This is the doing of the fault in meta.fault. Remove it with ${mention('DELETE /ipc/faults')}.`,
  };
}
