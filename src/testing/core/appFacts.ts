import { app } from 'electron';
import type { AppFacts } from '../../shared/gateway/protocol.js';
import type { Core } from './feature.js';

export const appFacts = ({ startedAt }: Pick<Core, 'startedAt'>): AppFacts => ({
  name: app.getName(),
  version: app.getVersion(),
  appPath: app.getAppPath(),
  pid: process.pid,
  startedAt: startedAt.toISOString(),
  electron: process.versions.electron,
});
