import { LogBuffer } from '../../../shared/logBuffer.js';
import { defineFeature } from '../../core/feature.js';
import { captureMainLogs } from './mainLogs.js';
import { mirrorLogs } from './mirrorLogs.js';
import { capturePageLogs } from './pageLogs.js';

export const logsFeature = defineFeature({
  setup(core) {
    const { pages, places, redactor, gateway } = core;
    const logs = new LogBuffer(redactor);
    mirrorLogs(logs, redactor, gateway);
    captureMainLogs(logs, core);
    pages.on('added', (page) => capturePageLogs(page, logs, redactor, places));
    return logs;
  },
});
