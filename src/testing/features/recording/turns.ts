import { advice, TIMEOUT } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { timedOut } from '../../../shared/failure.js';

interface Turn {
  isShared: boolean;
  begin(): void;
}

/** Recordings in the order of their arrival. Shared ones run side by side, and any other runs alone. */
export class Turns {
  private readonly queue: Turn[] = [];

  /** Resolves to the function that ends the turn. */
  async take(isShared: boolean, deadline: Deadline): Promise<() => void> {
    const { promise: begun, resolve: begin } = Promise.withResolvers<void>();
    const turn = { isShared, begin };
    const end = (): void => {
      this.queue.splice(this.queue.indexOf(turn), 1);
      this.admit();
    };
    this.queue.push(turn);
    this.admit();
    await deadline.wait(Promise.race([begun, deadline.untilHungUp()]));
    if (!deadline.passed) return end;
    end();
    throw timedOut(
      `Another request was recording for all of the ${deadline.ms} ms, and a profile is taken alone.`,
      advice`Send it again once that one has ended, or allow more time with ${TIMEOUT}.`,
      false,
    );
  }

  private admit(): void {
    for (const [index, { isShared, begin }] of this.queue.entries()) {
      if (isShared || index === 0) begin();
      if (!isShared) return;
    }
  }
}
