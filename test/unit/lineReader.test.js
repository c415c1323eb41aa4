import { hostname } from 'node:os';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Echoes } from '../../src/shared/echoes.ts';
import { LineReader } from '../../src/testing/features/logs/output/lineReader.ts';

function read(writes, fd = 1, isEcho) {
  const entries = [];
  const hear = (heard) => entries.push(...heard.map((entry) => entry()));
  const reader = new LineReader(fd, { hear, isEcho, pid: () => 7 });
  for (const text of writes) reader.write(text);
  return entries;
}

const TIME = '2027-01-02T10:37:16.548Z';

it.each([
  ['\x1b[33mwarn\x1b[39m: low disk {"free":1}', 'warn'],
  [`${TIME} [db] error: locked`, 'error'],
  ['2027-01-02 10:37:16 verbose pool is idle', 'debug'],
  ['[10:37:16.555] FATAL (1953): gave up', 'fatal'],
  ['[2027-01-02T10:37:16.556] [ERROR] default - failed', 'error'],
  ['[main][warning] slow', 'warn'],
  [`time="${TIME}" level=debug msg=x`, 'debug'],
  ['TypeError: x is not a function', 'error'],
  ['info: error: none', 'info'],
  ['Error handling is on', 'info'],
  ['found 0 error: fine', 'info'],
  ['{"level":3,"score":100}', 'info'],
  ['{"level":"error", broken', 'info'],
])('gives %j the level %s', (line, level) => {
  expect(read([`${line}\n`])).toMatchObject([{ level, msg: line.replaceAll(/\p{Cc}\[\d+m/gu, '') }]);
});

it('takes stderr for a warning, unless the debug package has written it', () => {
  vi.stubEnv('DEBUG', 'app:*');
  onTestFinished(vi.unstubAllEnvs);
  const lines = ['disk is slow\n', `${TIME} app:db open\n`, '  \x1b[36;1mapp:db \x1b[0mopen \x1b[36m+2ms\x1b[0m\n'];
  expect(read(lines, 2).map(({ level }) => level)).toEqual(['warn', 'debug', 'debug']);
});

it('reads the JSON of pino and of winston into fields', () => {
  const pino = { level: 50, time: 1, pid: 7, hostname: hostname(), id: 1, msg: 'a' };
  const winston = { level: 'silly', message: 'b', timestamp: TIME, pid: 8 };
  expect(read([`${JSON.stringify(pino)}\n${JSON.stringify(winston)}\n`])).toEqual([
    { level: 'error', msg: 'a', fields: { id: 1 } },
    { level: 'trace', msg: 'b', fields: { pid: 8 } },
  ]);
});

it("keeps an object that is printed below a line with that line, and at that line's level", () => {
  const msg = `${TIME} [error] Save failed\n{\n  "id": 1\n}`;
  expect(read([`${msg}\n`])).toEqual([{ level: 'error', msg }]);
});

it('joins pieces, keeps a stack and a key together, and keeps the end of a progress bar', () => {
  const key = '-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----';
  const writes = [
    'one',
    ' line\r\n\n10%\r',
    '100%\nfailed\n    at f (a.js:1:1) {\n  code: 1\n}\n',
    '    at g\n',
    `${key}\nend\n`,
  ];
  expect(read(writes).map(({ level, msg }) => [level, msg])).toEqual([
    ['info', 'one line'],
    ['info', '100%'],
    ['error', 'failed\n    at f (a.js:1:1) {\n  code: 1\n}'],
    ['error', '    at g'],
    ['info', key],
    ['info', 'end'],
  ]);
});

it('leaves out an echo with its stack, but not the same frame in another stack', () => {
  const entries = read(['old\n    at f\nnew\n    at f\n'], 1, (line) => line !== 'new');
  expect(entries).toMatchObject([{ msg: 'new\n    at f' }]);
});

it("knows each expected line once, behind a prefix too, and a record in pino-pretty's form", () => {
  const echoes = new Echoes(100, /^\[\w+\] /);
  echoes.expect('\x1b[1ma\x1b[0m\na\n');
  for (const message of ['saved', 'sent']) echoes.expectRecord(`{"msg":"${message}"}\n`, message);
  const known = ['[app] a', 'a', '[10:37:16.555] WARN (19): saved', '    id: 1', 'INFO: sent {"id":2}'];
  const others = ['a', '    id: 1', 'INFO: sent', 'saved'];
  expect([...known, ...others].filter((line) => !echoes.take(line))).toEqual(others);
});
