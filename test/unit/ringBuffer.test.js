import fc from 'fast-check';
import { expect, it } from 'vitest';
import { RingBuffer } from '../../src/shared/ringBuffer.ts';

const [MAX_ENTRIES, MAX_BYTES] = [5, 100];

const step = fc.record({
  kind: fc.constantFrom('add', 'add', 'add', 'grow', 'skip'),
  size: fc.nat(30),
  back: fc.nat(6),
});

it('keeps what a plain list would, cut to its newest entries', () => {
  const property = fc.property(fc.array(step, { maxLength: 60 }), fc.nat(20), (steps, since) => {
    const buffer = new RingBuffer(MAX_ENTRIES, MAX_BYTES);
    let [list, cursor] = [[], 0];
    for (const { kind, size, back } of steps) {
      if (kind === 'add') {
        list.push({ seq: ++cursor, size });
        buffer.add(cursor, size);
      } else if (kind === 'grow') {
        for (const entry of list) if (entry.seq === cursor - back) entry.size += size;
        buffer.grow(cursor - back, size);
      } else {
        [list, cursor] = [[], cursor + back];
        buffer.skip(back);
      }
      while (list.length > MAX_ENTRIES || 2 * list.reduce((sum, entry) => sum + entry.size, 0) > MAX_BYTES)
        list.shift();
    }
    const kept = list.map(({ seq }) => seq).filter((seq) => seq > since);
    expect([buffer.cursor, buffer.after(since)]).toEqual([cursor, kept]);
    expect(buffer.droppedAfter(since) + kept.length).toBe(Math.max(0, cursor - since));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
