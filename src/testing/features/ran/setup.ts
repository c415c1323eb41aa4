import { defineFeature } from '../../core/feature.js';
import { logsFeature } from '../logs/setup.js';
import { recordingFeature } from '../recording/setup.js';
import { recordWhatRan } from './recordWhatRan.js';
import type { VisibleErrors } from './visibleErrors.js';

export const ranFeature = defineFeature({
  needs: [logsFeature, recordingFeature],
  setup(core) {
    const { requests, tap, get } = core;
    const watching = new Set<VisibleErrors>();

    requests.use((request, scope, next) =>
      request.input.ran ? recordWhatRan(core, watching, request, scope, next) : next(),
    );
    requests.annotate((reply) => {
      for (const visible of watching) visible.addReply(reply);
      return reply;
    });
    tap.on('failed', (call) => watching.forEach((visible) => visible.addCall(call)));
    get(logsFeature).on('added', (entry) => {
      for (const visible of watching) visible.addLog(entry);
    });
  },
});
