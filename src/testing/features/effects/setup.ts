import { defineFeature } from '../../core/feature.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { ioFeature } from '../io/setup.js';
import { logsFeature } from '../logs/setup.js';
import { NativeWatch } from '../native/nativeWatch.js';
import { nativeFeature } from '../native/setup.js';
import { networkFeature } from '../network/setup.js';
import { stateFeature } from '../state/setup.js';
import { storesFeature } from '../stores/setup.js';
import { traceFeature } from '../trace/setup.js';
import { uiFeature } from '../ui/setup.js';
import type { Effects } from './effects.js';
import { gatherEffects } from './gatherEffects.js';
import { IoEffects } from './ioEffects.js';

export const effectsFeature = defineFeature({
  needs: [ioFeature, logsFeature, nativeFeature, networkFeature, stateFeature, storesFeature, traceFeature, uiFeature],
  setup(core) {
    const { requests, get } = core;
    const gathering = new Map<RequestScope, Effects>();
    const effectsOf = (scope?: RequestScope): Effects | undefined => scope && gathering.get(scope.parent ?? scope);
    const io = new IoEffects(core, (scope) => effectsOf(scope)?.io);
    const native = new NativeWatch(core, (scope) => effectsOf(scope)?.native);

    requests.use((request, scope, next) => {
      const { effects, settle } = request.input;
      if (!(effects ?? settle !== undefined)) return next();
      return io.during(request.deadline, () =>
        native.during(request, () => gatherEffects(core, gathering, request, scope, next)),
      );
    });
    get(traceFeature).on('added', (entry, scope) => effectsOf(scope)?.addIpc(entry));
    get(logsFeature).on('added', ({ source, window, json }) => {
      // A thread or a utility process speaks in the context of the request that has started it.
      if (window === undefined && source !== 'command') return effectsOf(requests.current('adopted'))?.addLog(json);
      // A page's logs carry no request id, so they go by their time, and only to what has given that page code or input.
      for (const [scope, effects] of gathering) {
        const { page } = trafficOf(scope);
        if (page && page.window === window && page.given !== 'function') effects.addLog(json);
      }
    });
  },
});
