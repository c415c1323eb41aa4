import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LogBuffer } from '../../src/shared/logBuffer.ts';
import { Redactor } from '../../src/shared/secrets/redactor.ts';

const line = (msg, fields) => ({ level: 'info', source: 'main', msg, fields });

it('is bounded by size as well as by count, and accounts for every entry', () => {
  const logs = new LogBuffer(new Redactor());
  for (let count = 0; count < 1000; count++)
    logs.add(line(`${count % 10} `.repeat(50_000), { big: 'y '.repeat(50_000) }));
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

const read = (logs, since, filter = {}) => logs.page(filter, { since, limit: 100 });
const counts = ({ entries }) => entries.map(({ msg, times = 1 }) => `${msg} x${times}`);

it('folds repeats, so that they push nothing out, and counts for a cursor only those after it', () => {
  const logs = new LogBuffer(new Redactor());
  logs.add(line('first'));
  for (let time = 0; time < 6000; time++) logs.add({ ...line('again', { times: 'own' }), time });
  const again = {
    seq: 6001,
    time: '1970-01-01T00:00:05.999Z',
    level: 'info',
    source: 'main',
    msg: 'again',
    _times: 'own',
  };
  expect(read(logs)).toMatchObject({
    entries: [{ msg: 'first' }, { ...again, times: 6000, firstTime: '1970-01-01T00:00:00.000Z' }],
    dropped: 0,
  });
  expect([5999, 6000, 6001].map((since) => read(logs, since).entries)).toEqual([[{ ...again, times: 2 }], [again], []]);
});

it("folds across a logger's own time and across what a filter hides, but not across a start", () => {
  const [earlier, logs] = [new LogBuffer(new Redactor()), new LogBuffer(new Redactor())];
  const fail = (buffer, second) => buffer.add({ ...line(`12:00:0${second}.000 failed`), level: 'error' });
  for (const second of [1, 2]) fail(earlier, second);
  fail(logs, 3);
  logs.putEarlierFirst(
    earlier.matching({}, 0).map(({ json }) => json),
    2,
  );
  logs.add(line('between'));
  fail(logs, 4);
  expect(counts(read(logs, 0, { level: 'error' }))).toEqual(['12:00:02.000 failed x2', '12:00:04.000 failed x2']);
  expect(logs.recentErrors()).toMatchObject([{ seq: 5, times: 2 }]);
});

it('gives a reader each entry once, however its reads fall among the repeats, and so does a copy', () => {
  const steps = fc.array(fc.constantFrom('a', 'b', 'read'), { maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(steps, (all) => {
      const [logs, copy] = [new LogBuffer(new Redactor()), new LogBuffer(new Redactor())];
      logs.on('added', ({ json }) => copy.copy(json));
      const seen = [];
      let since = 0;
      for (const step of [...all, 'read']) {
        if (step !== 'read') {
          logs.add(line(step));
          continue;
        }
        const page = read(logs, since);
        expect(read(copy, since)).toEqual(page);
        seen.push(...page.entries.flatMap(({ msg, times = 1 }) => Array(times).fill(msg)));
        since = page.cursor;
      }
      expect(seen).toEqual(all.filter((step) => step !== 'read'));
    }),
  );
});
