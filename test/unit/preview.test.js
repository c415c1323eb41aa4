import fc from 'fast-check';
import { expect, it } from 'vitest';
import { encode } from '../../src/shared/values/encode.ts';
import { preview } from '../../src/shared/values/preview.ts';

const ALL_TYPES = {
  withMap: true,
  withSet: true,
  withDate: true,
  withBigInt: true,
  withTypedArray: true,
  withNullPrototype: true,
};

it('is what encode gives, for a value that fits', () => {
  const property = fc.property(fc.anything({ ...ALL_TYPES, maxDepth: 2 }), (value) => {
    expect(preview(value, 1e7)).toEqual(encode(value));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

it('stays near its budget', () => {
  const large = fc.array(fc.anything({ ...ALL_TYPES, maxKeys: 30, maxDepth: 3 }), { minLength: 10 });
  fc.assert(
    fc.property(large, (value) => JSON.stringify(preview(value, 500)).length < 3000),
    { seed: 4 },
  );
});

it('reads only the start of a long list', () => {
  let reads = 0;
  const list = new Proxy(Array(1e6).fill(1), { get: (target, key) => (reads++, target[key]) });
  expect(preview(list, 2000).at(-1)).toMatchObject({ $js: 'Cut' });
  expect(reads).toBeLessThan(1000);
});

it('marks a cycle', () => {
  const node = { children: [] };
  node.children.push(node);
  expect(preview(node, 2000)).toEqual({ children: [{ $js: 'Cycle' }] });
});
