import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { isAlive } from '../../shared/apps/appRecords.js';
import type { Ending } from '../../shared/gateway/protocol.js';

const ENDING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/** On Windows a process can hear of Ctrl-C or of its console's end, but what it sends to another is a plain kill. */
export const hasSignals = (platform: NodeJS.Platform): boolean => platform !== 'win32';

const signalsOn = (platform: NodeJS.Platform): NodeJS.Signals[] =>
  hasSignals(platform) ? [...ENDING_SIGNALS, 'SIGUSR2'] : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'];

const PARENT = process.ppid;
const CHECK_PARENT_EVERY_MS = 200;

export interface Relayed {
  /** Whether this process has been asked to end, by Ctrl-C too. */
  isEnding: boolean;
  /** The last signal to that effect which the terminal has not sent to all, and when it came. */
  ending?: { signal: NodeJS.Signals; at: number };
}

/** Has `passOn` pass on this process's signals. */
export function relaySignals(
  platform: NodeJS.Platform,
  passOn: (signal: NodeJS.Signals) => void,
  onEnding?: () => void,
): Relayed {
  const relayed: Relayed = { isEnding: false };
  // A terminal sends Ctrl-C to the child as well, and Electron takes a second one as an order to skip its clean-up.
  let mayBeCtrlC = [0, 1, 2].some(isatty);
  for (const signal of signalsOn(platform)) {
    process.on(signal, () => {
      const asksToEnd = signal !== 'SIGUSR2';
      relayed.isEnding ||= asksToEnd;
      if (asksToEnd) onEnding?.();
      if (signal === 'SIGINT' && mayBeCtrlC) return void (mayBeCtrlC = false);
      if (asksToEnd) relayed.ending = { signal, at: Date.now() };
      passOn(hasSignals(platform) ? signal : 'SIGTERM');
    });
  }
  onNpmGone(platform, () => relayed.isEnding || process.emit('SIGTERM', 'SIGTERM'));
  return relayed;
}

/** On Windows `ppid` stays as it is when the parent dies. */
export const hasLostParent = (platform: NodeJS.Platform, parent: number): boolean =>
  platform === 'win32' ? !isAlive(parent) : process.ppid !== parent;

/** npx and npm pass a signal to the shell that they have put in between, which may die without passing it on. */
function onNpmGone(platform: NodeJS.Platform, listener: () => void): void {
  const script = process.env.npm_lifecycle_script ?? '';
  const isMeantToOutliveIt = /(?<![&>])&(?![&>])/.test(script);
  if (!script.includes('electron-dev-harness') || isMeantToOutliveIt) return;
  const timer = setInterval(() => {
    if (!hasLostParent(platform, PARENT)) return;
    clearInterval(timer);
    listener();
  }, CHECK_PARENT_EVERY_MS).unref();
}

/** Ends this process as the child ended, so that a shell or a supervisor sees no difference. */
export function endLike(status: number | null, signal: NodeJS.Signals | null): void {
  for (const relayed of signalsOn(process.platform)) process.removeAllListeners(relayed);
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
  // Any other would dump this process's core as well, or open Node's inspector.
  if (signal && ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'].includes(signal)) process.kill(process.pid, signal);
}

/** A shell tells of its child's signal by an exit code above 128. */
export function signalFromShell({ code = 0 }: Ending): Ending | undefined {
  const [signal] = Object.entries(constants.signals).find(([, number]) => number === code - 128) ?? [];
  return signal ? { signal } : undefined;
}
