import { routeTable } from './core/routing/route.js';
import { bridgeRoutes } from './features/bridge/routes.js';
import { callsRoutes } from './features/calls/routes.js';
import { channelsRoutes } from './features/channels/routes.js';
import { controlRoutes } from './features/control/routes.js';
import { debugRoutes } from './features/debug/routes.js';
import { dialogsRoutes } from './features/dialogs/routes.js';
import { effectsRoutes } from './features/effects/routes.js';
import { eventsRoutes } from './features/events/routes.js';
import { executeRoutes } from './features/execute/routes.js';
import { faultsRoutes } from './features/faults/routes.js';
import { instancesRoutes } from './features/instances/routes.js';
import { logsRoutes } from './features/logs/routes.js';
import { memoryRoutes } from './features/memory/routes.js';
import { networkRoutes } from './features/network/routes.js';
import { networkFaultsRoutes } from './features/networkFaults/routes.js';
import { overviewRoutes } from './features/overview/routes.js';
import { profileRoutes } from './features/profile/routes.js';
import { ranRoutes } from './features/ran/routes.js';
import { scopesRoutes } from './features/scopes/routes.js';
import { staleRoutes } from './features/stale/routes.js';
import { stateRoutes } from './features/state/routes.js';
import { statsRoutes } from './features/stats/routes.js';
import { traceRoutes } from './features/trace/routes.js';
import { uiRoutes } from './features/ui/routes.js';
import { uncaughtRoutes } from './features/uncaught/routes.js';

export const allRoutes = routeTable([
  overviewRoutes,
  channelsRoutes,
  callsRoutes,
  statsRoutes,
  bridgeRoutes,
  stateRoutes,
  logsRoutes,
  traceRoutes,
  eventsRoutes,
  effectsRoutes,
  uiRoutes,
  executeRoutes,
  faultsRoutes,
  // Before `/dev/network/SEQ`, which its path fits too.
  networkFaultsRoutes,
  networkRoutes,
  dialogsRoutes,
  debugRoutes,
  scopesRoutes,
  ranRoutes,
  profileRoutes,
  memoryRoutes,
  controlRoutes,
  uncaughtRoutes,
  staleRoutes,
  instancesRoutes,
]);
