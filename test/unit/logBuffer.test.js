import { expect, it } from 'vitest';
import { LogBuffer } from '../../src/shared/logBuffer.ts';
import { Redactor } from '../../src/shared/secrets/redactor.ts';

const line = (msg, fields) => ({ level: 'info', source: 'main', msg, fields });

it('is bounded by size as well as by count, and accounts for every entry', () => {
  const logs = new LogBuffer(new Redactor());
  for (let count = 0; count < 1000; count++) logs.add(line('x '.repeat(50_000), { big: 'y '.repeat(50_000) }));
  const [entries, dropped] = [logs.matching({}, 0).map(({ json }) => JSON.parse(json)), logs.buffer.droppedAfter(0)];
  expect(JSON.stringify(entries).length).toBeLessThan(4.1 * 2 ** 20);
  expect(entries.length + dropped).toBe(1000);
  expect(entries[0]).toMatchObject({ seq: dropped + 1, msg: expect.stringMatching(/…\[cut 92000 chars]$/) });
});

it('searches what was logged, not what every entry has', () => {
  const logs = new LogBuffer(new Redactor());
  logs.add(line('saved C:\\Notes\\"a"', { user: 'Ünal' }));
  const found = (search) => logs.matching({ search }, 0).length;
  expect(['c:\\notes\\"A"', 'üNAL saved', 'info', 'main', 'seq'].map(found)).toEqual([1, 1, 0, 0, 0]);
});
