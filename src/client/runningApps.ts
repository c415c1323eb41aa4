import { forgetDeadApps, isCurrent, readRecords, type AppRecord } from '../shared/apps/appRecords.js';
import { askHolder } from '../shared/apps/askHolder.js';

/** `state` is there while the app cannot answer: `app-starting`, `startup-error`, `app-exited` or `main-blocked`. */
export type RunningApp = Omit<AppRecord, 'run'> & { state?: string };

export async function runningApps(): Promise<RunningApp[]> {
  forgetDeadApps();
  const asked = readRecords()
    .filter(isCurrent)
    .map(async ({ name, appPath, pid, port }) => {
      // A process id can pass to another program, and so can a port.
      const holder = await askHolder('127.0.0.1', port);
      if (holder.kind !== 'harness') return holder.kind === 'silent' ? { name, appPath, pid, port } : [];
      const { state } = holder;
      return holder.pid === pid ? { name: holder.name, appPath, pid, port, ...(state && { state }) } : [];
    });
  return (await Promise.all(asked)).flat().sort((a, b) => a.port - b.port);
}
