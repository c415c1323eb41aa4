import { expect, it } from 'vitest';
import { gistOf, indexLines, routesCalled } from '../../src/shared/routeIndex.ts';

const rowsOf = (count) =>
  Array.from({ length: count }, (_, index) => ({
    label: `GET /thing/${index}`,
    gist: 'Größe '.repeat(1 + (index % 9)),
  }));

it.each([0, 10, 100, 200, 1000])('keeps %i routes within its bytes, and accounts for each', (count) => {
  const lines = indexLines(rowsOf(count), 3000);
  expect(Buffer.byteLength(JSON.stringify(lines))).toBeLessThanOrEqual(3000);
  const more = Number(/^…and (\d+) more$/.exec(lines.at(-1))?.[1] ?? 0);
  expect(lines.filter((line) => line.startsWith('GET')).length + more).toBe(count);
});

it('gives up the longest gists before any route', () => {
  const lines = indexLines(rowsOf(100), 3000);
  expect([lines.length, lines[0], lines[8]]).toEqual([100, 'GET /thing/0: Größe ', 'GET /thing/8']);
});

it("takes a gist from the summary's first clause", () => {
  const summaries = ['Quit the app, with app.quit().', 'Read package.json.', 'Find a leak: heap and more.'];
  expect(summaries.map((summary) => gistOf({ summary }))).toEqual(['Quit the app', 'Read package.json', 'Find a leak']);
});

const routes = [
  { name: 'routes', method: 'GET', path: '/' },
  { name: 'invoke', method: 'POST', path: '/ipc/invoke/CHANNEL' },
  { name: 'addFault', method: 'POST', path: '/ipc/faults' },
  { name: 'faults', method: 'GET', path: '/ipc/faults' },
  { name: 'state', method: 'GET', path: '/dev/state-full' },
];

it.each([
  ['addfault', ['addFault']],
  ['/ipc/faults', ['addFault', 'faults']],
  ['POST|GET|DELETE /ipc/faults', ['addFault', 'faults']],
  ['GET ipc/faults/?x=1', ['faults']],
  ['/ipc/invoke/notes:add', ['invoke']],
  ['/ipc/invoke', ['invoke']],
  ['state-full', ['state']],
  ['/', ['routes']],
])('finds the route %s', (typed, names) => {
  expect(routesCalled(routes, typed).map(({ name }) => name)).toEqual(names);
});
