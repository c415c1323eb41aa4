import pLimit from 'p-limit';
import { advice, TIMEOUT } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { timedOut } from '../../../shared/failure.js';
import { perObject } from '../../../shared/perObject.js';

const queueOf = perObject(() => pLimit(1));

/** A window has one mouse and one focus, so work that uses them is done one piece at a time. */
export async function withWindowLock<Result>(
  window: object,
  deadline: Deadline,
  work: () => Promise<Result>,
): Promise<Result> {
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  const acquired = new Promise<void>((acquire) => void queueOf(window)(() => (acquire(), released)));
  try {
    await deadline.enforce(acquired, () =>
      timedOut(
        `Earlier requests kept the window for all of ${deadline.ms} ms.`,
        advice`Send them one after another, or allow more time with ${TIMEOUT}.`,
        false,
      ),
    );
    return await work();
  } finally {
    release();
  }
}
