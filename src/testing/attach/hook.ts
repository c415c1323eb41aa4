// `run` has NODE_OPTIONS load this into every Node and Electron process that its command starts. So it stays small.

import { requireCached } from '../../shared/run/codeCache.js';
import { endWithRun } from '../../shared/run/endWithRun.js';
import { markStarted, ordersIn, removeHook } from '../../shared/run/runProtocol.js';
import type * as Attach from './attach.js';
import { watchTool } from './watchTool.js';

/** `attach.ts`, as the build has named it. */
declare const ATTACH_FILE: string;

const attached = (): typeof Attach => requireCached(ATTACH_FILE) as typeof Attach;

// npm, a bundler or another plain Node has no `type`, and passes the hook on.
if (process.type) {
  // From here on, the app's workers and children find no orders.
  const orders = removeHook(process.env);
  if (orders && process.type === 'browser') {
    // An app can outlive `run`: after `app.relaunch()`, or behind a launcher that detaches it.
    const hasRun = markStarted(orders);
    // Now, while Electron uses one core. Later the thread's start would compete with Chromium's processes.
    if (hasRun) endWithRun(orders, () => attached().quit());
    // Electron's own modules exist from the next tick, which is still before the app's code.
    process.nextTick(() => attached().attach(orders, hasRun));
  }
} else {
  const orders = ordersIn(process.env);
  if (orders) watchTool(orders);
}
