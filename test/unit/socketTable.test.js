import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { SocketTable } from '../../src/shared/gateway/socketTable.ts';

const folder = mkdtempSync(join(tmpdir(), 'socket-table-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ids = Array.from({ length: 500 }, (_, id) => id);
const path = join(folder, 'tcp');
writeFileSync(path, ids.map((id) => `${`row ${id}:`.padEnd(140)}${100_000 + id}\n`).join(''));

/** Takes what there is of a row, so one that was cut in two would give a wrong number. */
const numberOf = (id) => (rows) => {
  const match = new RegExp(`row ${id}: *(\\d*)`).exec(rows);
  return match ? Number(match[1]) : undefined;
};

it('shows each search whole rows, and gives it its own answer', async () => {
  const table = new SocketTable(path);
  const found = await Promise.all([...ids, 'absent'].map((id) => table.find(numberOf(id))));
  expect(found).toEqual([...ids.map((id) => 100_000 + id), undefined]);
});

it('serves a search that comes during a pass with a new one, from the top', async () => {
  const table = new SocketTable(path);
  const [middle, last] = [table.find(numberOf(250)), table.find(numberOf(499))];
  expect([await middle, await table.find(numberOf(0)), await last]).toEqual([100_250, 100_000, 100_499]);
});

it('finds nothing where there is no table', async () => {
  expect(await new SocketTable(join(folder, 'absent')).find(() => 0)).toBeUndefined();
});
