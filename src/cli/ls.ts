import { runningApps, type RunningApp } from '../client/runningApps.js';
import { readOptions, USAGE, UsageError } from './usage.js';

export async function ls(args: string[]): Promise<void> {
  const { values, rest, wantsHelp } = readOptions(args, { json: 'boolean' });
  if (wantsHelp) return console.log(USAGE);
  if (rest.length > 0) throw new UsageError(`ls takes no "${rest[0]}".`);
  const apps = await runningApps();
  console.log('%s', values.json ? JSON.stringify(apps) : tableOf(apps));
}

function tableOf(apps: RunningApp[]): string {
  if (apps.length === 0) return 'No app is running with the harness. Start one: electron-dev-harness run -- COMMAND';
  const printable = (text: string): string => text.replaceAll(/\p{Cc}/gu, '�');
  const rows = [
    ['NAME', 'PORT', 'PID', 'PATH', apps.some(({ state }) => state) ? 'STATE' : ''],
    ...apps.map(({ name, port, pid, appPath, state = '' }) =>
      [name, port, pid, appPath, state].map(String).map(printable),
    ),
  ];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const lineOf = (row: string[]): string => row.map((cell, column) => cell.padEnd(widthOf(column))).join('  ');
  return rows.map((row) => lineOf(row).trimEnd()).join('\n');
}
