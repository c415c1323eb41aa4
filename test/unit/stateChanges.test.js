import fc from 'fast-check';
import { expect, it } from 'vitest';
import { encodedDifferences, stateChanges } from '../../src/testing/features/effects/stateChanges.ts';
import { Redactor } from '../../src/shared/secrets/redactor.ts';
import { encode } from '../../src/shared/values/encode.ts';

const compare = (before, after) =>
  stateChanges([['s', encodedDifferences(encode(before), encode(after))]], new Redactor());
const changes = (before, after) => compare(before, after).changes;
const MASKED = { before: '[redacted]', after: '[redacted]' };

it.each([
  [
    { a: 1, b: 2 },
    { a: 1, c: 2 },
    [
      { path: 's.b', before: 2 },
      { path: 's.c', after: 2 },
    ],
  ],
  [[{ n: 1 }, { n: 2 }], [{ n: 1 }, { n: 3 }], [{ path: 's.1.n', before: 2, after: 3 }]],
  [['a', 'b', 'c'], ['a', 'c'], [{ path: 's.1', before: 'b' }]],
  [['a'], ['a', 'a'], [{ path: 's.1', after: 'a' }]],
  [
    new Map([['k', { n: 1 }]]),
    new Map([
      ['j', 0],
      ['k', { n: 2 }],
    ]),
    [
      { path: 's.k.n', before: 1, after: 2 },
      { path: 's.j', after: 0 },
    ],
  ],
  [{ a: null }, { a: [] }, [{ path: 's.a', before: null, after: [] }]],
  [{ credentials: { user: 'a' } }, { credentials: { user: 'b' } }, [{ path: 's.credentials', ...MASKED }]],
  [new Map([['apiKey', 'a']]), new Map([['apiKey', 'b']]), [{ path: 's.apiKey', ...MASKED }]],
  [
    [{ name: 'Authorization', value: 'a' }],
    [{ name: 'Authorization', value: 'b' }],
    [{ path: 's.0.value', ...MASKED }],
  ],
  [
    { 'http://a/?token=x': 1 },
    { 'http://a/?token=x': 2 },
    [{ path: 's.http://a/?token=[redacted]', before: 1, after: 2 }],
  ],
])('from %o to %o', (before, after, expected) => {
  expect(changes(before, after)).toEqual(expected);
});

it('shows the end of a long text if that is what changed', () => {
  const [{ after }] = changes('x'.repeat(50_000), `${'x'.repeat(50_000)}new`);
  expect(after).toMatch(/^\[cut \d+ chars]…x+new$/);
});

it('counts what it leaves out', () => {
  const { changes: shown, omitted } = compare([], Array(250).fill(0));
  expect([shown.length, omitted]).toEqual([100, 150]);
});

it('finds a change exactly when there is one', () => {
  const value = fc.anything({
    key: fc.constantFrom('a', 'token', '$js'),
    values: [fc.constantFrom(1, 2, 'a', undefined)],
    maxDepth: 2,
    maxKeys: 2,
    withSet: true,
  });
  const property = fc.property(value, value, (before, after) => {
    let isSame = true;
    try {
      expect(encode(before)).toEqual(encode(after));
    } catch {
      isSame = false;
    }
    expect([changes(before, after).length === 0, changes(before, before)]).toEqual([isSame, []]);
  });
  fc.assert(property, { seed: 4, numRuns: 1000 });
});
