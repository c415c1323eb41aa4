// `contextBridge` refuses a Proxy in the page's own world, before any of the preload runs. A wrapper there would turn the
// app's uncaught errors into "Script error.". So these failures are known only by an error that is logged or uncaught.
import type { Protocol } from 'devtools-protocol';
import type { Page } from '../../core/pages/page.js';
import { CLONE_ERROR } from '../../core/preload/preloadProtocol.js';

/** Time for the preload to say that the error is from `ipcRenderer`, and for one that was logged to be thrown on. */
const GATHER_MS = 50;
const MAX_GATHERED = 100;

/** `listener` gets each stack of such an error, and how many failures it stands for. */
export function watchBridgeErrors({ devtools }: Page, listener: (stack: string, count: number) => void): void {
  const gathered = new Map<string, { logged: number; uncaught: number }>();
  // A session replays what the page has logged, when Electron reconnects it.
  let newest = 0;

  const flush = (): void => {
    for (const [stack, { logged, uncaught }] of gathered) listener(stack, Math.max(logged, uncaught));
    gathered.clear();
  };
  const hear = (how: 'logged' | 'uncaught', time: number, value: Protocol.Runtime.RemoteObject | undefined): void => {
    const stack = value?.subtype === 'error' ? value.description : undefined;
    if (!stack?.startsWith(`Error: ${CLONE_ERROR}\n`) || time <= newest || gathered.size >= MAX_GATHERED) return;
    newest = time;
    if (gathered.size === 0) setTimeout(flush, GATHER_MS).unref();
    const counts = gathered.get(stack) ?? { logged: 0, uncaught: 0 };
    counts[how]++;
    gathered.set(stack, counts);
  };
  devtools.on('Runtime.consoleAPICalled', ({ args, timestamp }) =>
    args.forEach((arg) => hear('logged', timestamp, arg)),
  );
  devtools.on('Runtime.exceptionThrown', ({ exceptionDetails, timestamp }) =>
    hear('uncaught', timestamp, exceptionDetails.exception),
  );
}
