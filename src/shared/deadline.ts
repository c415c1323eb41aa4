import { now } from './clock.js';
import { runAt } from './sharedTimer.js';

/** The moment by which a request must be answered. */
export class Deadline {
  private startedAt: number;
  private abandoned = false;
  /** The caller has gone without its answer. */
  hasHungUp = false;
  private onHangUp?: () => void;
  private hungUp?: Promise<void>;

  /** `usedMs` have passed already. */
  constructor(
    public ms: number,
    usedMs = 0,
  ) {
    this.startedAt = now() - usedMs;
  }

  get remaining(): number {
    return this.abandoned ? 0 : Math.max(0, this.startedAt + this.ms - now());
  }

  get passed(): boolean {
    return this.remaining === 0;
  }

  /** The request is over, so work that has not begun should not begin. */
  abandon(): void {
    this.abandoned = true;
  }

  hangUp(): void {
    this.hasHungUp = true;
    this.abandon();
    this.onHangUp?.();
  }

  /** Resolves if `hangUp` is called. */
  untilHungUp(): Promise<void> {
    return this.hasHungUp ? Promise.resolve() : (this.hungUp ??= new Promise((resolve) => (this.onHangUp = resolve)));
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
  race<Result, Late = never>(work: Promise<Result>, late: () => Late): Promise<Result | Late> {
    return new Promise((resolve, reject) => {
      const callOff = this.whenReached(() => resolve(Promise.resolve().then(late)));
      work.then(
        (result) => (callOff(), resolve(result)),
        (error: unknown) => (callOff(), reject(error)),
      );
    });
  }

  /** Settles like `work`, or at the deadline with undefined. */
  wait<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return this.race(work, () => undefined);
  }

  /** Settles like `work`, or at the deadline rejects with this failure. */
  enforce<Result>(work: Promise<Result>, late: () => Error): Promise<Result> {
    return this.race(work, () => Promise.reject(late()) as never);
  }

  /** The result calls it off. */
  whenReached(listener: () => void): () => void {
    return runAt(this.abandoned ? 0 : this.startedAt + this.ms, listener);
  }
}
