/** It does not count towards Node's warning of a leak. A limit of 0 is no limit. */
export function onExit(listener: (code: number) => void): void {
  process.setMaxListeners(process.getMaxListeners() && process.getMaxListeners() + 1);
  process.on('exit', listener);
}
