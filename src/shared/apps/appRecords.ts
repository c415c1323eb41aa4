// The list of this user's running apps: one small file each, which outlasts a crash and is cleared up by the next reader.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inCacheFolder } from '../cacheFolder.js';
import { orUndefined } from '../orUndefined.js';
import type { RunIdentity } from '../run/runProtocol.js';

export interface AppRecord {
  name: string;
  appPath: string;
  pid: number;
  port: number;
  /** The `run` that started the app. It holds the port, also while there is no app. */
  run?: RunIdentity;
}

const folder = (): string => inCacheFolder('running');
const fileOf = ({ pid, port }: AppRecord): string => join(folder(), `${pid}-${port}.json`);

export function addRecord(record: AppRecord): void {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  writeFileSync(fileOf(record), JSON.stringify(record));
}

/** A reader that may not write, such as an agent in a sandbox, leaves it for the next. */
export const removeRecord = (record: AppRecord): void => orUndefined(() => rmSync(fileOf(record), { force: true }));

/** Those of dead apps too. The folder may not exist yet, and another process may be writing or removing a file. */
export function readRecords(): AppRecord[] {
  const names = orUndefined(() => readdirSync(folder())) ?? [];
  return names.flatMap((name) => {
    const record = orUndefined(() => JSON.parse(readFileSync(join(folder(), name), 'utf8')) as AppRecord | null);
    const isWhole = record && record.pid > 0 && fileOf(record) === join(folder(), name);
    return isWhole ? record : [];
  });
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The socket tells a `run` from a later process with the same id. */
const isKept = ({ run }: AppRecord): boolean => run !== undefined && isAlive(run.pid) && existsSync(run.socket);

export const isCurrent = (record: AppRecord): boolean => isAlive(record.pid) || isKept(record);

export function forgetDeadApps(): void {
  for (const record of readRecords()) if (!isCurrent(record)) removeRecord(record);
}
