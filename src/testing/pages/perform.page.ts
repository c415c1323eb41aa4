// One call, inside a page.
import { CALL_MARK_EVENT, MARK_EVENT, SENT_EVENT } from '../preload/preloadProtocol.js';
import { outcomeOf } from '../values/outcome.js';
import { decodeInPlace, encodeInPlace } from '../values/plain.js';
import type { Call } from './runtimeProtocol.js';

/** Enough for a rejection to cross the context bridge. */
const PROMISE_HOPS = 20;

export type BridgeObject = Partial<Record<'invoke' | 'send', (channel: string, ...args: unknown[]) => unknown>>;

/** The name may be a path, such as `electron.ipcRenderer`. */
export const bridgeNamed = (name: string): BridgeObject =>
  name.split('.').reduce<object>((owner, key) => Object(Reflect.get(owner, key)), window);

function isPast(time: number): boolean {
  // A page with fake timers has its own `Date`. A new File's time stamp is the real clock.
  return Date.now() > time && new window.File([], '').lastModified > time;
}

/** Tells a bridge that refuses outright from one that failed after waiting, which may have sent the call. */
function watchTurn(): { hasPassed: boolean } {
  const turn = { hasPassed: false };
  void (async () => {
    for (let hop = 0; hop < PROMISE_HOPS; hop++) await undefined;
    turn.hasPassed = true;
  })();
  return turn;
}

/** Resolves to the JSON text of an `Outcome`. */
export async function perform({ args, notAfter }: Call, start: (args: unknown[]) => unknown): Promise<string> {
  if (isPast(notAfter)) return '{"kind":"expired"}';

  const turn = watchTurn();
  try {
    return outcomeOf('value', await start(args.map(decodeInPlace)), undefined, encodeInPlace);
  } catch (error) {
    return outcomeOf('threw', error, !turn.hasPassed);
  }
}

/** Tells the harness's preload whose work the rest of this task is. */
export const announce = (mark: string): boolean =>
  window.dispatchEvent(new window.CustomEvent(MARK_EVENT, { detail: mark }));

/** The answer is no as well while the page is paused in a debugger, where scripts run but no event is heard. */
const askPreload = (type: string, mark: string): boolean =>
  !window.dispatchEvent(new window.CustomEvent(type, { detail: mark, cancelable: true }));

/** As `announce` at less cost, for one call of a channel. False if other work has the mark. */
export const announceQuietly = (mark: string): boolean => askPreload(CALL_MARK_EVENT, mark);

export const hasSent = (mark: string): boolean => askPreload(SENT_EVENT, mark);
