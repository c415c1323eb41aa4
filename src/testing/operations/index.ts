import { actOperations } from './act.js';
import { bridgeOperations } from './bridge.js';
import { channelOperations } from './channels.js';
import { controlOperations } from './control.js';
import { debugOperations } from './debug.js';
import { dialogOperations } from './dialogs.js';
import { executeOperations } from './execute.js';
import { faultOperations } from './faults.js';
import { logOperations } from './logs.js';
import { lookOperations } from './look.js';
import type { Operation } from './operation.js';
import { overviewOperations } from './overview.js';
import { stateOperations } from './state.js';
import { trafficOperations } from './traffic.js';

export const operations: readonly Operation[] = [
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
