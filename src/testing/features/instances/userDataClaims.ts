// Which running app uses which userData: one small file for each process, cleared up by the next reader after a crash.
import { app } from 'electron';
import { mkdirSync, readdirSync, readFileSync, readlinkSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { isAlive } from '../../../shared/apps/appRecords.js';
import { inCacheFolder } from '../../../shared/cacheFolder.js';
import { onExit } from '../../../shared/onExit.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { asOwnWork } from '../../../shared/ownWork.js';

export interface Claim {
  name: string;
  appPath: string;
  userData: string;
  pid: number;
  execPath: string;
  hasLock: boolean;
  /** Epoch milliseconds. */
  time: number;
}

const folder = (): string => inCacheFolder('user-data');
const fileOf = (pid: number): string => join(folder(), `${pid}.json`);
const forget = (pid: number): void => orUndefined(() => asOwnWork(() => rmSync(fileOf(pid), { force: true })));
const forgetThisApp = (): void => forget(process.pid);

export const realPathOf = (path: string): string => orUndefined(() => realpathSync.native(path)) ?? path;

export const thisApp = (): Claim => ({
  name: app.getName(),
  appPath: realPathOf(app.getAppPath()),
  userData: realPathOf(app.getPath('userData')),
  pid: process.pid,
  execPath: process.execPath,
  hasLock: app.hasSingleInstanceLock(),
  time: Date.now(),
});

/** Returns the other running apps on that userData. It writes before it reads, so of two that start together one sees. */
export function claimUserData(claim: Claim): Claim[] {
  orUndefined(() => {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    asOwnWork(() => writeFileSync(fileOf(claim.pid), JSON.stringify(claim)));
    if (!process.listeners('exit').includes(forgetThisApp)) onExit(forgetThisApp);
  });
  return othersOn(claim.userData);
}

/** Chromium names the holder in a link, except on Windows. An app without the harness has no claim. */
export function lockHolder(userData: string): { pid?: number; claim?: Claim } {
  const link = orUndefined(() => readlinkSync(join(userData, 'SingletonLock')));
  const pid = Number(link?.split('-').at(-1)) || undefined;
  return { pid, claim: othersOn(userData).find((other) => (pid ? other.pid === pid : other.hasLock)) };
}

function othersOn(userData: string): Claim[] {
  const pids = (orUndefined(() => readdirSync(folder())) ?? []).map((name) => parseInt(name));
  return pids.flatMap((pid) => {
    if (!(pid > 0) || pid === process.pid) return [];
    // Its app may be writing it at this moment.
    const claim = orUndefined(() => JSON.parse(readFileSync(fileOf(pid), 'utf8')) as Claim | null);
    if (isAlive(pid) && !(claim && isOfEarlierProcess(claim))) return claim?.userData === userData ? claim : [];
    forget(pid);
    return [];
  });
}

/** An app that was killed leaves its claim, and its pid may have been given out again, or not be reaped yet. */
function isOfEarlierProcess({ pid, execPath, time }: Claim): boolean {
  if (process.platform !== 'linux') return time < Date.now() - uptime() * 1000;
  // The link gains " (deleted)" when Electron is installed anew.
  return !orUndefined(() => readlinkSync(`/proc/${pid}/exe`))?.startsWith(execPath);
}
