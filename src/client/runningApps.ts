import { forgetDeadApps, isAlive, readRecords, type AppRecord } from '../shared/apps/appRecords.js';
import { askHolder } from '../shared/apps/askHolder.js';

export type RunningApp = Omit<AppRecord, 'run'>;

export async function runningApps(): Promise<RunningApp[]> {
  forgetDeadApps();
  const asked = readRecords()
    .filter(({ pid }) => isAlive(pid))
    .map(async ({ name, appPath, pid, port }) => {
      // A process id can pass to another program, and so can a port.
      const holder = await askHolder('127.0.0.1', port);
      if (holder.kind === 'harness') return holder.pid === pid ? { name: holder.name, appPath, pid, port } : [];
      return holder.kind === 'silent' ? { name, appPath, pid, port } : [];
    });
  return (await Promise.all(asked)).flat().sort((a, b) => a.port - b.port);
}
