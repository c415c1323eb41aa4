import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compareLines } from '../../src/testing/features/ui/snapshot/compareLines.ts';

const lines = fc.uniqueArray(fc.record({ element: fc.nat(12), words: fc.constantFrom(...'abcde') }), {
  selector: ({ element }) => element,
});
const compare = (before, after) =>
  compareLines(
    before,
    after,
    ({ words }) => words,
    ({ element }) => element,
  );

it('leaves the same lines on both sides once the changes are taken away', () => {
  const kept = (all, changed) =>
    all
      .filter((line) => !changed.has(line))
      .map(({ words }) => words)
      .sort();
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const { added, removed } = compare(before, after);
      expect(kept(after, added)).toEqual(kept(before, removed));
    }),
    { seed: 20270102 },
  );
});

it('reports one line for one move, however far', () => {
  fc.assert(
    fc.property(lines, fc.nat(), fc.nat(), (before, from, to) => {
      fc.pre(before.length > 1 && from % before.length !== to % before.length);
      const after = structuredClone(before);
      after.splice(to % before.length, 0, ...after.splice(from % before.length, 1));
      const { added, removed } = compare(before, after);
      expect([added.size, removed.size]).toEqual([1, 1]);
    }),
    { seed: 20270102 },
  );
});
