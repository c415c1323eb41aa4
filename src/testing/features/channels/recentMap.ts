/** A map that makes room by dropping the half of its entries that has gone unused the longest. */
export class RecentMap<Value> {
  private readonly entries = new Map<string, { value: Value; usedAt: number }>();
  private clock = 0;
  dropped = 0;

  constructor(private readonly capacity: number) {}

  get(key: string): Value | undefined {
    return this.entries.get(key)?.value;
  }

  keys(): string[] {
    return [...this.entries.keys()];
  }

  values(): Value[] {
    return Array.from(this.entries.values(), ({ value }) => value);
  }

  use(key: string, create: () => Value): Value {
    let entry = this.entries.get(key);
    if (!entry) {
      if (this.entries.size >= this.capacity) this.makeRoom();
      this.entries.set(key, (entry = { value: create(), usedAt: 0 }));
    }
    entry.usedAt = this.clock++;
    return entry.value;
  }

  private makeRoom(): void {
    const byAge = [...this.entries].sort(([, a], [, b]) => a.usedAt - b.usedAt);
    for (const [key] of byAge.slice(0, Math.ceil(this.capacity / 2))) {
      this.entries.delete(key);
      this.dropped++;
    }
  }
}
