import { LogBuffer } from '../../../shared/logBuffer.js';
import { defineFeature } from '../../core/feature.js';
import { captureMainLogs } from './mainLogs.js';
import { mirrorLogs } from './mirrorLogs.js';
import { capturePageLogs } from './pageLogs.js';

export const logsFeature = defineFeature({
  setup({ pages, redactor, gateway }) {
    const logs = new LogBuffer(redactor);
    mirrorLogs(logs, redactor, gateway);
    captureMainLogs(logs, redactor, gateway);
    pages.on('added', (page) => capturePageLogs(page, logs, redactor));
    return logs;
  },
});
