import { defineFeature } from '../../core/feature.js';
import { AppLogs } from './appLogs.js';
import { captureMainLogs } from './mainLogs.js';
import { mirrorLogs } from './mirrorLogs.js';
import { capturePageLogs } from './pageLogs.js';
import { captureServiceWorkerLogs } from './side/pageWorkers.js';
import { captureThreadLogs } from './side/threadLogs.js';
import { captureUtilityLogs } from './side/utilityLogs.js';

export const logsFeature = defineFeature({
  setup(core) {
    const { pages, places, redactor, gateway } = core;
    const logs = new AppLogs(redactor);
    mirrorLogs(logs, redactor, gateway);
    captureMainLogs(logs, core);
    captureThreadLogs(logs, core);
    captureUtilityLogs(logs, core);
    pages.on('added', (page) => {
      capturePageLogs(page, logs, redactor, places);
      captureServiceWorkerLogs(page, logs, places);
    });
    return logs;
  },
});
