// `run` has NODE_OPTIONS load this into every Node and Electron process that its command starts. So it stays small.

import { join } from 'node:path';
import { ordersIn, removeHook } from '../../shared/run/runProtocol.js';
import { requireCached } from './codeCache.js';
import { watchTool } from './watchTool.js';

// npm, a bundler or another plain Node has no `type`, and passes the hook on.
if (process.type) {
  // From here on, the app's workers and children find no orders.
  const orders = removeHook(process.env);
  if (orders && process.type === 'browser') {
    // Electron's own modules exist from the next tick, which is still before the app's code.
    process.nextTick(() => {
      (requireCached(join(__dirname, 'attach.cjs')) as typeof import('./attach.js')).attach(orders);
    });
  }
} else {
  const orders = ordersIn(process.env);
  if (orders) watchTool(orders);
}
