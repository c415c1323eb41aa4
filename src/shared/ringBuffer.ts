/** The newest entries, numbered from 1, and bounded in number and in size. */
export class RingBuffer<Entry> {
  /** The number of the newest entry. */
  cursor = 0;
  private oldest = 1;
  private bytes = 0;
  private readonly entries: (Entry | undefined)[] = [];
  private readonly sizes: number[] = [];

  constructor(
    private readonly maxEntries: number,
    private readonly maxBytes: number,
  ) {}

  get newest(): Entry | undefined {
    return this.entries[(this.cursor - 1) % this.maxEntries];
  }

  get oldestKept(): Entry | undefined {
    return this.entries[(this.oldest - 1) % this.maxEntries];
  }

  /** `length` is that of the text that it holds. */
  add(entry: Entry, length: number): void {
    if (this.cursor - this.oldest + 1 === this.maxEntries) this.dropOldest();
    const index = this.cursor++ % this.maxEntries;
    this.entries[index] = entry;
    this.sizes[index] = 0;
    this.grow(this.cursor, length);
  }

  /** For an entry whose text has become longer by this much. */
  grow(seq: number, length: number): void {
    if (seq < this.oldest) return;
    // V8 takes up to two bytes for a character.
    (this.sizes[(seq - 1) % this.maxEntries] as number) += 2 * length;
    this.bytes += 2 * length;
    while (this.bytes > this.maxBytes) this.dropOldest();
  }

  /** Counts entries as dropped unseen, and with them all that are older. */
  skip(count: number): void {
    while (this.oldest <= this.cursor) this.dropOldest();
    this.oldest = (this.cursor += count) + 1;
  }

  /** Oldest first. */
  after(since = 0): Entry[] {
    const skipped = Math.max(since, this.oldest - 1);
    const length = Math.max(0, this.cursor - skipped);
    return Array.from({ length }, (_, step) => this.entries[(skipped + step) % this.maxEntries] as Entry);
  }

  /** How many of the entries after `since` are no longer kept. */
  droppedAfter(since: number): number {
    return Math.max(0, this.oldest - 1 - since);
  }

  private dropOldest(): void {
    const index = (this.oldest++ - 1) % this.maxEntries;
    this.bytes -= this.sizes[index] as number;
    this.entries[index] = undefined;
  }
}
