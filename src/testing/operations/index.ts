import { bridgeOperations } from './bridge.js';
import { channelOperations } from './channels.js';
import { controlOperations } from './control.js';
import { executeOperations } from './execute.js';
import { logOperations } from './logs.js';
import type { Operation } from './operation.js';
import { overviewOperations } from './overview.js';
import { stateOperations } from './state.js';

export const operations: readonly Operation[] = [
  ...overviewOperations,
  ...channelOperations,
  ...bridgeOperations,
  ...stateOperations,
  ...logOperations,
  ...executeOperations,
  ...controlOperations,
];
