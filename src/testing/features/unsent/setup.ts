// Calls that failed in a page, before they were sent.
import { defineFeature } from '../../core/feature.js';
import { statsFeature } from '../stats/setup.js';
import { watchBridgeErrors } from './bridgeErrors.js';
import { UnsentCalls } from './unsentCalls.js';

export const unsentFeature = defineFeature({
  needs: [statsFeature],
  setup(core) {
    const { tap, pages, get } = core;
    const unsent = new UnsentCalls(core);
    tap.on('fromPreload', (window, message) => {
      if (message.kind === 'unsent') unsent.hearPreload(window, message);
      // A new document may have the fix.
      else if (message.kind === 'hello') unsent.forget(window);
    });
    pages.on('added', (page) => watchBridgeErrors(page, (stack, count) => unsent.hearBridge(page, stack, count)));
    get(statsFeature).on('reset', () => unsent.forget());
    return unsent;
  },
});
