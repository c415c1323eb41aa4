import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';

const ENDING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const SIGNALS: NodeJS.Signals[] =
  process.platform === 'win32' ? ['SIGINT', 'SIGTERM', 'SIGHUP'] : [...ENDING_SIGNALS, 'SIGUSR2'];

const PARENT = process.ppid;
const CHECK_PARENT_EVERY_MS = 200;

/** Passes this process's signals on to a child. The result tells the last one that asked it to end. */
export function relaySignals(child: ChildProcess): { ending?: NodeJS.Signals } {
  const relayed: { ending?: NodeJS.Signals } = {};
  // A terminal sends Ctrl-C to the child as well, and Electron takes a second one as an order to skip its clean-up.
  let mayBeCtrlC = [0, 1, 2].some(isatty);
  let hasSignal = false;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      hasSignal ||= ENDING_SIGNALS.includes(signal);
      if (signal === 'SIGINT' && mayBeCtrlC) return void (mayBeCtrlC = false);
      if (ENDING_SIGNALS.includes(signal)) relayed.ending = signal;
      child.kill(signal);
    });
  }
  onNpmGone(() => hasSignal || process.emit('SIGTERM', 'SIGTERM'));
  return relayed;
}

/** npx and npm pass a signal to the shell that they have put in between, which may die without passing it on. */
function onNpmGone(listener: () => void): void {
  const script = process.env.npm_lifecycle_script ?? '';
  const isMeantToOutliveIt = /(?<![&>])&(?![&>])/.test(script);
  if (!script.includes('electron-dev-harness') || isMeantToOutliveIt) return;
  const timer = setInterval(() => {
    if (process.ppid === PARENT) return;
    clearInterval(timer);
    listener();
  }, CHECK_PARENT_EVERY_MS).unref();
}

/** Ends this process as the child ended, so that a shell or a supervisor sees no difference. */
export function endLike(status: number | null, signal: NodeJS.Signals | null): void {
  for (const relayed of SIGNALS) process.removeAllListeners(relayed);
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
  // Any other would dump this process's core as well, or open Node's inspector.
  if (signal && ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'].includes(signal)) process.kill(process.pid, signal);
}
