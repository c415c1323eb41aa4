import { now } from './clock.js';

/** The moment by which a request must be answered. */
export class Deadline {
  private startedAt = now();
  private abandoned = false;

  constructor(public ms: number) {}

  get remaining(): number {
    return this.abandoned ? 0 : Math.max(0, this.startedAt + this.ms - now());
  }

  get passed(): boolean {
    return this.remaining === 0;
  }

  /** The caller has hung up, so work that has not begun should not begin. */
  abandon(): void {
    this.abandoned = true;
  }

  /** A deadline `ms` from now, unless this one comes first. */
  within(ms: number): Deadline {
    return new Deadline(Math.min(ms, Math.ceil(this.remaining)));
  }

  /** This deadline, or `ms` from now if that is later. */
  atLeast(ms: number): Deadline {
    return new Deadline(Math.max(ms, Math.ceil(this.remaining)));
  }

  /** The same, with some grace. It still names the time that was asked for. */
  extendedBy(ms: number): Deadline {
    const extended = new Deadline(this.ms);
    extended.startedAt = this.startedAt + ms;
    return extended;
  }

  /** Settles like `work`, or at the deadline with what `late` returns or throws. */
  async race<Result, Late = never>(work: Promise<Result>, late: () => Late): Promise<Result | Late> {
    let timer: NodeJS.Timeout | undefined;
    const reached = new Promise<typeof REACHED>((resolve) => {
      // Timers round down and count from the start of the tick. One more millisecond keeps `passed` true in `late`.
      timer = setTimeout(resolve, Math.ceil(this.remaining) + 1, REACHED);
    });
    try {
      const first = await Promise.race([work, reached]);
      return first === REACHED ? late() : first;
    } finally {
      clearTimeout(timer);
    }
  }
}

const REACHED = Symbol('deadline reached');
