import type { Deadline } from '../../../shared/deadline.js';
import { timedOut } from '../../../shared/failure.js';

/** Has work on the same subject done one piece at a time. */
export class Turns {
  private readonly last = new WeakMap<object, Promise<unknown>>();

  async take<Result>(subject: object, deadline: Deadline, work: () => Promise<Result>): Promise<Result> {
    const earlier = this.last.get(subject) ?? Promise.resolve();
    const { promise: done, resolve } = Promise.withResolvers<void>();
    this.last.set(
      subject,
      earlier.then(() => done),
    );
    try {
      await deadline.race(earlier, () => {
        throw timedOut(
          `Earlier requests kept the window for all of ${deadline.ms} ms.`,
          'Send them one after another, or allow more time with ?timeout=MS.',
          false,
        );
      });
      return await work();
    } finally {
      resolve();
    }
  }
}
