// The stores as they were, kept where they live, so that only what has changed is sent.
import { differences, type Differences } from '../../../shared/values/differences.js';
import { openPlainData, type Level } from '../../../shared/values/levels.js';
import { isObject } from '../../../shared/values/peek.js';

/** To copy and compare this many takes about a tenth of a second. */
export const MAX_VALUES_COPIED = 300_000;

export class Snapshot {
  /** If so, a change that was made inside a deeper object, and not by replacing it, goes unseen. */
  readonly isPartial: boolean = false;
  private readonly levels = new Map<unknown, Level>();

  /** Level by level, so that one large list does not crowd out its small neighbours. */
  constructor(private readonly root: object) {
    const queue = [root];
    let room = MAX_VALUES_COPIED;
    for (const [index, object] of queue.entries()) {
      if (this.levels.has(object)) continue;
      if (room <= 0) {
        // Redux Toolkit freezes its state all the way down.
        this.isPartial = queue.slice(index).some((left) => !Object.isFrozen(left));
        break;
      }
      const level = openPlainData(object);
      this.levels.set(object, level.kind === 'list' ? { ...level, values: [...level.values] } : level);
      if (level.kind === 'leaf') continue;
      room -= Math.min(level.values.length, MAX_VALUES_COPIED / 10) + 1;
      for (const value of level.values) if (isObject(value)) queue.push(value);
    }
  }

  differencesTo(root: object): Differences {
    return differences(this.root, root, {
      openBefore: (value) => this.levels.get(value) ?? openPlainData(value),
      openAfter: openPlainData,
      mayHaveChanged: (object) => this.levels.has(object),
    });
  }
}
