// One call, inside a page.
import { outcomeOf } from '../../../shared/values/outcome.js';
import { decodeInPlace, encodeInPlace } from '../../../shared/values/plain.js';
import type { Call } from './protocol.js';

/** Enough for a rejection to cross the context bridge. */
const PROMISE_HOPS = 20;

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
