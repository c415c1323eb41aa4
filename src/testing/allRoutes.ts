import { actOperations } from './features/ui/actionRoutes.js';
import { bridgeOperations } from './features/bridge/routes.js';
import { channelOperations } from './features/channels/routes.js';
import { controlOperations } from './features/control/routes.js';
import { debugOperations } from './features/debug/routes.js';
import { dialogOperations } from './features/dialogs/routes.js';
import { executeOperations } from './features/execute/routes.js';
import { faultOperations } from './features/faults/routes.js';
import { logOperations } from './features/logs/routes.js';
import { lookOperations } from './features/ui/routes.js';
import type { Route } from './core/routing/route.js';
import { overviewOperations } from './features/overview/routes.js';
import { stateOperations } from './features/state/routes.js';
import { trafficOperations } from './features/trace/routes.js';

export const routes: readonly Route[] = [
  ...overviewOperations,
  ...channelOperations,
  ...bridgeOperations,
  ...stateOperations,
  ...logOperations,
  ...trafficOperations,
  ...lookOperations,
  ...actOperations,
  ...executeOperations,
  ...faultOperations,
  ...dialogOperations,
  ...debugOperations,
  ...controlOperations,
];
