import type { Feature } from './core/feature.js';
import { channelsFeature } from './features/channels/setup.js';
import { dialogsFeature } from './features/dialogs/setup.js';
import { faultsFeature } from './features/faults/setup.js';
import { instancesFeature } from './features/instances/setup.js';
import { ioFeature } from './features/io/setup.js';
import { logsFeature } from './features/logs/setup.js';
import { nativeFeature } from './features/native/setup.js';
import { networkTapFeature } from './features/networkTap/setup.js';
import { portsFeature } from './features/ports/setup.js';
import { statsFeature } from './features/stats/setup.js';
import { traceFeature } from './features/trace/setup.js';
import { uiFeature } from './features/ui/setup.js';
import { uncaughtFeature } from './features/uncaught/setup.js';
import { unsentFeature } from './features/unsent/setup.js';

/** Those that watch the app from its start. Any other is set up when the routes load, so the start does not pay for it. */
export const allFeatures: Feature[] = [
  logsFeature,
  uncaughtFeature,
  statsFeature,
  portsFeature,
  traceFeature,
  unsentFeature,
  channelsFeature,
  faultsFeature,
  dialogsFeature,
  uiFeature,
  instancesFeature,
  networkTapFeature,
  ioFeature,
  nativeFeature,
];
