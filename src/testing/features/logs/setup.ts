import { defineFeature } from '../../core/feature.js';
import { LogBuffer } from './logBuffer.js';
import { captureMainLogs } from './mainLogs.js';
import { capturePageLogs } from './pageLogs.js';

export const logsFeature = defineFeature({
  setup({ pages, redactor }) {
    const logs = new LogBuffer(redactor);
    captureMainLogs(logs, redactor);
    pages.on('added', (page) => capturePageLogs(page, logs, redactor));
    return logs;
  },
});
