// One call, inside a page.
import { CALL_EVENT, WORK_EVENT, SENT_EVENT } from '../../core/preload/preloadProtocol.js';
import { outcomeOf } from '../../../shared/values/outcome.js';
import { decodeInPlace, encodeInPlace } from '../../../shared/values/plain.js';
import type { Call } from '../../core/pages/runtimeProtocol.js';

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
export const announce = (requestId: string): boolean =>
  window.dispatchEvent(new window.CustomEvent(WORK_EVENT, { detail: requestId }));

/** The answer is no as well while the page is paused in a debugger, where scripts run but no event is heard. */
const askPreload = (type: string, requestId: string): boolean =>
  !window.dispatchEvent(new window.CustomEvent(type, { detail: requestId, cancelable: true }));

/** As `announce` at less cost, for one call of a channel. False if other work has the request id. */
export const announceQuietly = (requestId: string): boolean => askPreload(CALL_EVENT, requestId);

export const hasSent = (requestId: string): boolean => askPreload(SENT_EVENT, requestId);
