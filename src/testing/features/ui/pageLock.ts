import pLimit from 'p-limit';
import { advice, TIMEOUT } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { timedOut } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';

const queues = new WeakMap<Page, ReturnType<typeof pLimit>>();

/** A page has one mouse, one focus and one scroll position, so work that uses them is done one piece at a time. */
export async function withPageLock<Result>(
  page: Page,
  deadline: Deadline,
  work: () => Promise<Result>,
): Promise<Result> {
  const queue = queues.get(page) ?? pLimit(1);
  queues.set(page, queue);
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  const acquired = new Promise<void>((acquire) => void queue(() => (acquire(), released)));
  try {
    await deadline.race(acquired, () => {
      throw timedOut(
        `Earlier requests kept the window for all of ${deadline.ms} ms.`,
        advice`Send them one after another, or allow more time with ${TIMEOUT}.`,
        false,
      );
    });
    return await work();
  } finally {
    release();
  }
}
