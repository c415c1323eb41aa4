import { execFileSync } from 'node:child_process';

const ON_WINDOWS = 'Get-CimInstance Win32_Process | % { "$($_.ProcessId) $($_.ParentProcessId) R $($_.Name)" }';
const LISTING =
  process.platform === 'win32'
    ? ['powershell', ['-NoProfile', '-Command', ON_WINDOWS]]
    : ['ps', ['-A', '-o', 'pid=,ppid=,stat=,comm=']];

/** Every process that is alive, and not just waiting to be reaped. */
export function liveProcesses() {
  return execFileSync(...LISTING, { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , name]) => ({ pid: Number(pid), parent: Number(parent), name }));
}

export function descendantsOf(pid, all = liveProcesses()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

export const stillAlive = (processes) =>
  liveProcesses().filter(({ pid }) => processes.some((known) => known.pid === pid));
