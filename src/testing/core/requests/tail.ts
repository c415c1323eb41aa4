// The tail of a request: what it has set off, and goes on after its work has answered, such as a push on the next tick.
import { setTimeout as delay } from 'node:timers/promises';
import type { Deadline } from '../../../shared/deadline.js';
import type { RequestScope } from './requestScope.js';

/** The tail is over once it has been quiet for this long. */
export const QUIET_MS = 30;
const MAX_TAIL_MS = 300;
const MAX_LISTENER_WAIT_MS = 2000;

/** Several features may wait for one tail, and share the time that it is given. */
interface Tail {
  /** What async listeners have returned. Nothing else would wait for them. */
  unfinished: Set<Promise<unknown>>;
  listeners?: Deadline;
  settled?: Promise<void>;
}

const newTail = (): Tail => ({ unfinished: new Set() });

/** For what a listener has returned. The app's rejection stays unhandled, as it would be. */
export function addToTail(scope: RequestScope, returned: unknown): void {
  if (!(returned instanceof Promise)) return;
  const { unfinished } = (scope.parent ?? scope).data(newTail);
  const finished = new Promise<void>((resolve) => void returned.finally(resolve));
  unfinished.add(finished);
  void finished.then(() => unfinished.delete(finished));
}

/** Whether a handler or a listener that it has called is still running. */
export const isUnfinished = (scope: RequestScope): boolean => scope.isBusy || scope.data(newTail).unfinished.size > 0;

/** For a scope that is followed. It waits `settle` milliseconds, or else until `count` has stopped rising. What `isAwaited` gets as long as a listener. */
export async function awaitTail(
  scope: RequestScope,
  settle: number | undefined,
  count: () => number,
  isAwaited = (): boolean => false,
): Promise<void> {
  const { deadline } = scope;
  const tail = scope.data(newTail);
  const listeners = (tail.listeners ??= deadline.within(MAX_LISTENER_WAIT_MS));
  await scope.untilIdle(listeners);
  await listeners.wait(Promise.all(tail.unfinished));
  if (settle !== undefined) return (tail.settled ??= delay(Math.min(settle, deadline.remaining)));

  const limit = deadline.within(MAX_TAIL_MS);
  for (let counted = -1; (counted !== count() && !limit.passed) || (isAwaited() && !listeners.passed);) {
    counted = count();
    await delay(QUIET_MS);
  }
}
