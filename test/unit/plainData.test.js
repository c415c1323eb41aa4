import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Redactor } from '../../src/shared/secrets/redactor.ts';
import { encode } from '../../src/shared/values/encode.ts';
import { excerpt } from '../../src/shared/values/excerpt.ts';
import { openPlainData } from '../../src/shared/values/levels.ts';
import { shrink } from '../../src/shared/values/shrink.ts';
import { stateChanges } from '../../src/testing/features/effects/stateChanges.ts';
import { Snapshot } from '../../src/testing/features/stores/snapshot.ts';

const shown = (value, budget = 1e6) => shrink(excerpt(value, budget, openPlainData), budget);

function changesBy(change, state) {
  const snapshot = new Snapshot(state);
  change(state);
  return stateChanges([['s', snapshot.differencesTo(state)]], new Redactor()).changes;
}

it('shows plain data as encode does', () => {
  const plain = fc.anything({ withMap: true, withSet: true, withDate: true, withBigInt: true });
  fc.assert(
    fc.property(plain, (value) => void expect(shown(value)).toEqual(encode(value))),
    { seed: 2, numRuns: 500 },
  );
});

it('runs no getter, but for those that Vue 2 puts on plain data', () => {
  const field = { get: () => 1, enumerable: true };
  expect(shown(Object.defineProperties({ act() {} }, { total: field }))).toEqual({ total: { $js: 'Getter' } });
  expect(shown(Object.defineProperties({}, { total: field, __ob__: { value: {} } }))).toEqual({ total: 1 });
});

it('counts all that two cuts have left out', () => {
  const byId = Object.fromEntries(Array.from({ length: 5000 }, (_, id) => [`k${id}`, id]));
  const { list, text, table } = shown({ list: Array(5000).fill(1), text: 'x'.repeat(50_000), table: byId }, 1000);
  expect(list.length - 1 + list.at(-1).omitted).toBe(5000);
  expect(text.indexOf('…') + Number(/cut (\d+)/.exec(text)[1])).toBe(50_000);
  expect(Object.keys(table).length - 1 + table.$cut).toBe(5000);
});

it('ends on cycles, and on shared parts that would be endless as a tree', () => {
  const leaf = { n: 1 };
  let shared = leaf;
  for (let depth = 0; depth < 60; depth++) shared = { a: shared, b: shared };
  const state = { shared };
  state.self = state;
  expect(shown(state, 4000).self).toEqual({ $js: 'Cycle' });
  expect(changesBy(() => leaf.n++, state)).toHaveLength(100);
});

it('finds a change that is made in place, under each path that leads to it', () => {
  const tab = { title: 'a' };
  expect(changesBy(() => (tab.title = 'b'), { tabs: [tab], current: tab }).map(({ path }) => path)).toEqual([
    's.tabs.0.title',
    's.current.title',
  ]);
  expect(changesBy(({ tabs }) => tabs.unshift(0), { tabs: [tab, 1] })).toEqual([{ path: 's.tabs.0', after: 0 }]);
});

it('masks a secret that a cut would split, and one whose name has changed with it', () => {
  const text = (end) => `${'x '.repeat(10_000)}password=${'LEAK'.repeat(30)}${end}`;
  const state = { text: text('a'), header: { name: 'Authorization', value: 'LEAK' } };
  const change = () => Object.assign(state, { text: text('b'), header: { name: 'Accept', value: 'text/html' } });
  const changes = changesBy(change, state);
  expect([changes.length, JSON.stringify(changes).includes('LEAK')]).toEqual([3, false]);
});

it('finds a replaced instance, and a change below an object that is frozen', () => {
  const state = {
    url: new URL('https://a.test'),
    kept: new URL('https://a.test'),
    frozen: Object.freeze({ list: [] }),
  };
  const change = () => ((state.url = new URL('https://b.test')), state.frozen.list.push(1));
  expect(changesBy(change, state).map(({ path }) => path)).toEqual(['s.url', 's.frozen.list.0']);
});

it('masks a pair that is added to a list', () => {
  const [{ after }] = changesBy(({ env }) => env.push(['apiKey', 'LEAK']), { env: [] });
  expect(after).toEqual(['apiKey', '[redacted]']);
});
