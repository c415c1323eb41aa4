// What all faults have in common, whatever they delay or fail.

export interface FaultLimits {
  delayMs?: number;
  times?: number;
}

export class CountedFault<Spec extends FaultLimits> {
  hits = 0;
  /** A function for each call that it is holding back, which lets that go on. */
  readonly holding = new Set<() => void>();

  constructor(
    /** A new fault replaces the one with the same key. */
    readonly key: string,
    readonly spec: Spec,
  ) {}

  get counts(): { times?: number; left?: number; holding?: number; hits: number } {
    const { times } = this.spec;
    return { times, left: times && times - this.hits, holding: this.holding.size || undefined, hits: this.hits };
  }

  /** Calls `proceed` after the delay, or as soon as the result is called. */
  delay(proceed: () => void): () => void {
    const release = (): void => {
      clearTimeout(timer);
      if (this.holding.delete(release)) proceed();
    };
    const timer = setTimeout(release, this.spec.delayMs);
    this.holding.add(release);
    return release;
  }
}

export class FaultSet<Fault extends CountedFault<FaultLimits>> {
  readonly active = new Map<string, Fault>();
  /** Those that are used up or replaced, and were holding calls back then. */
  private retired: Fault[] = [];

  /** Those that are in force, or still hold a call back. */
  all(): Fault[] {
    return [...this.active.values(), ...this.retired.filter(({ holding }) => holding.size > 0)];
  }

  put(fault: Fault): Fault {
    this.retire(fault.key);
    this.active.set(fault.key, fault);
    return fault;
  }

  /** Calls that they are holding back go on at once. */
  removeWhere(isMeant: (fault: Fault) => boolean): void {
    for (const fault of this.all().filter(isMeant)) {
      if (this.active.get(fault.key) === fault) this.active.delete(fault.key);
      for (const release of fault.holding) setImmediate(release);
    }
    this.retired = this.retired.filter((fault) => !isMeant(fault));
  }

  /** Counts a call that has met this fault. */
  hit(fault: Fault | undefined): Fault | undefined {
    if (fault && ++fault.hits === fault.spec.times) this.retire(fault.key);
    return fault;
  }

  private retire(key: string): void {
    const fault = this.active.get(key);
    this.active.delete(key);
    if (fault) this.retired = [...this.retired.filter(({ holding }) => holding.size > 0), fault];
  }
}
