import { EventEmitter } from 'node:events';
import { expect, it } from 'vitest';
import { Trace } from '../../src/testing/features/trace/trace.ts';

it('is bounded by size as well as by count, also when a call ends after it was dropped', () => {
  const tap = new EventEmitter();
  const trace = new Trace(tap);
  // Each of these characters takes six in JSON.
  const large = Array(10).fill('\0'.repeat(5000));
  const calls = Array.from({ length: 3000 }, () => ({
    type: 'invoke',
    channel: 'a',
    args: large,
    result: large,
    startedAt: 0,
  }));
  for (const name of ['started', 'ended']) for (const call of calls) tap.emit(name, call);

  const entries = trace.buffer.after();
  const characters = entries.reduce((sum, { args, result }) => sum + args.length + result.length, 0);
  expect(characters).toBeLessThanOrEqual(8 * 2 ** 20);
  expect(characters).toBeGreaterThan(7 * 2 ** 20);
  expect([entries.at(-1).seq, entries.length + trace.buffer.droppedAfter(0)]).toEqual([3000, 3000]);
});
