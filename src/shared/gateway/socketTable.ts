import { open } from 'node:fs/promises';
import pLimit from 'p-limit';

/** About three rows. */
const SMALLEST_READ = 450;
const LARGEST_READ = 16_384;

interface Search {
  lookIn(rows: string): number | undefined;
  resolve(found: number | undefined): void;
}

/**
 * One of the kernel's tables of sockets. The kernel walks a large hash table to fill each read, and walks it all again
 * to report the end. So this reads in small steps, and no further than the rows that are wanted.
 */
export class SocketTable {
  private readonly inTurn = pLimit(1);
  private waiting?: Set<Search>;

  constructor(private readonly path: string) {}

  /** A burst of connections shares one pass. It always starts after the ask, so it cannot be older than a connection. */
  find(lookIn: Search['lookIn']): Promise<number | undefined> {
    const searches = this.waiting ?? this.queuePass();
    return new Promise((resolve) => searches.add({ lookIn, resolve }));
  }

  private queuePass(): Set<Search> {
    const searches = (this.waiting = new Set<Search>());
    void this.inTurn(async () => {
      this.waiting = undefined;
      // With no table there is no row, and the connection is refused.
      await this.pass(searches).catch(() => {});
      for (const { resolve } of searches) resolve(undefined);
    });
    return searches;
  }

  private async pass(searches: Set<Search>): Promise<void> {
    const file = await open(this.path);
    try {
      const buffer = Buffer.allocUnsafe(LARGEST_READ);
      for (let total = 0, rest = ''; searches.size > 0;) {
        const length = Math.min(Math.max(SMALLEST_READ, total >> 2), LARGEST_READ);
        const { bytesRead } = await file.read(buffer, 0, length);
        if (bytesRead === 0) return;
        total += bytesRead;
        const text = rest + buffer.toString('latin1', 0, bytesRead);
        const rows = text.slice(0, text.lastIndexOf('\n') + 1);
        rest = text.slice(rows.length);
        for (const search of searches) {
          const found = search.lookIn(rows);
          if (found !== undefined && searches.delete(search)) search.resolve(found);
        }
      }
    } finally {
      await file.close();
    }
  }
}
