import { forgetDeadApps, isAlive, readRecords, type AppRecord } from '../testing/apps/appRecords.js';
import { askHolder } from '../testing/http/askHolder.js';
import { readOptions, USAGE, UsageError } from './usage.js';

type RunningApp = Omit<AppRecord, 'run'>;

export async function ls(args: string[]): Promise<void> {
  const { values, rest, wantsHelp } = readOptions(args, { json: 'boolean' });
  if (wantsHelp) return console.log(USAGE);
  if (rest.length > 0) throw new UsageError(`ls takes no "${rest[0]}".`);
  const apps = await runningApps();
  console.log('%s', values.json ? JSON.stringify(apps) : tableOf(apps));
}

async function runningApps(): Promise<RunningApp[]> {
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

function tableOf(apps: RunningApp[]): string {
  if (apps.length === 0) return 'No app is running with the harness. Start one: electron-dev-harness run -- COMMAND';
  const printable = (text: string): string => text.replaceAll(/\p{Cc}/gu, '�');
  const rows = [
    ['NAME', 'PORT', 'PID', 'PATH'],
    ...apps.map(({ name, port, pid, appPath }) => [name, port, pid, appPath].map(String).map(printable)),
  ];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
