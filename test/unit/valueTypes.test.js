import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ObservedArgs } from '../../src/testing/features/channels/observedArgs.ts';
import { mergeArguments, typesOf, writeArguments } from '../../src/testing/features/channels/valueTypes.ts';

const typesIn = (args) => typesOf(args).types;
const written = (...calls) => writeArguments(calls.map(typesIn).reduce(mergeArguments));

const cycle = { name: 'a' };
cycle.self = cycle;

it.each([
  [[[]], '[]'],
  [[['a', 1, true, 1n, null]], '[string, number, boolean, bigint, null]'],
  [[['a'], ['a', 1], [2]], '[string | number, number?]'],
  [
    [
      [undefined, 1],
      ['a', 1],
    ],
    '[string | undefined, number]',
  ],
  [[['a', 1], ['a', 'b'], ['a']], '[string, (number | string)?]'],
  [[[[]], [[1, 'a']]], '[(number | string)[]]'],
  [[[[]]], '[unknown[]]'],
  [[[{ a: 1 }], [{ b: { c: [] } }]], '[{ a?: number, b?: { c: unknown[] } }]'],
  [
    [[new Map([['a', new Set([1])]]), new Date(), /a/, new RangeError(), Buffer.from('a'), new ArrayBuffer(1)]],
    '[Map<string, Set<number>>, Date, RegExp, Error, Uint8Array, ArrayBuffer]',
  ],
  [[[{ sha256: '', größe: 1, x1: 1 }]], '[{ sha256: string, größe: number, x1: number }]'],
  [
    [[cycle]],
    '[{ name: string, self: { name: string, self: { name: string, self: { name: string, self: object } } } }]',
  ],
])('%o is %s', (calls, text) => {
  expect(written(...calls)).toBe(text);
});

it.each(['/home/ann/notes.md', 'ann@example.com', 'term-1', 'user_42', '17', 'a3f9c2e17b', 'two words'])(
  'takes the key %s for data',
  (key) => {
    expect(written([{ [key]: 1 }])).toBe('[Record<string, number>]');
  },
);

it('takes names that keep changing for data too', () => {
  const calls = Array.from({ length: 40 }, (_, index) => [{ ['k'.repeat(index + 1)]: true }]);
  expect(written(...calls)).toBe('[Record<string, boolean>]');
});

it("runs none of the app's getters or proxies", () => {
  const trap = new Proxy({}, { ownKeys: expect.unreachable, get: expect.unreachable });
  const getter = (holder, key) => Object.defineProperty(holder, key, { get: expect.unreachable, enumerable: true });
  expect(written([trap, getter({}, 'a'), getter([], 0)])).toBe('[object, { a: unknown }, unknown[]]');
});

const anyArgs = fc.array(
  fc.anything({ key: fc.constantFrom('a', 'b', 'c', 'x-1'), withMap: true, withSet: true, withDate: true }),
  { maxLength: 3 },
);

it('learns nothing new from a call that it has seen', () => {
  const property = fc.property(fc.array(anyArgs, { minLength: 1, maxLength: 5 }), (calls) => {
    const known = calls.map(typesIn).reduce(mergeArguments);
    for (const args of calls) expect(writeArguments(mergeArguments(known, typesIn(args)))).toBe(writeArguments(known));
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

it('shows no value', () => {
  const secrets = fc.anything({
    key: fc.constantFrom('a', 'SECRET-1'),
    values: [fc.constantFrom('SECRET', 7777)],
    withMap: true,
    withSet: true,
  });
  fc.assert(
    fc.property(fc.array(secrets), (args) => !/SECRET|7777/.test(written(args))),
    { seed: 3 },
  );
});

it('stays short, whatever it is shown', () => {
  const observed = new ObservedArgs();
  const calls = fc.sample(fc.array(fc.anything({ key: fc.stringMatching(/^[a-e]{1,2}$/) })), {
    seed: 3,
    numRuns: 2000,
  });
  for (const [time, args] of calls.entries()) observed.add(observed.read(args, time * 1000));
  expect(observed.text.length).toBeLessThan(4000);
});
