import { expect, it } from 'vitest';
import { errorIn, excerptOf, failedBuildIn } from '../../src/shared/commandOutput.js';

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index}`);

it('gives the last lines, without the noise of Chromium and of a tool', () => {
  const noise = [
    '[41:0102/170530.734376:ERROR:dbus/bus.cc:405] Failed to connect to the bus',
    '    at parse (/app/node_modules/esbuild/lib/main.js:1476:15)',
  ];
  expect(excerptOf([...numbered(30), ...noise])).toEqual(numbered(30).slice(10));
});

it('keeps an error that more lines have followed, and still ends with the last', () => {
  const excerpt = excerptOf(['before', 'TypeError: No port', ...numbered(50)]);
  expect([excerpt.length, excerpt[0], excerpt[10], excerpt.at(-1)]).toEqual([20, 'TypeError: No port', '…', 'line 49']);
});

it.each([
  [['Error handling is on', '0 errors'], undefined],
  [['Build failed with 1 error:', 'a.ts:1:1', 'built in 9ms'], undefined],
  [['a.ts(1,1): error TS2322: No.', 'File change detected. Starting incremental compilation...'], undefined],
  [
    ['5:46:42 PM Transform failed with 1 error:', 'a.js:6:1: ERROR: No'],
    '5:46:42 PM Transform failed with 1 error: a.js:6:1: ERROR: No',
  ],
  [['Error: first', 'next', 'more', 'RangeError: second', 'Node.js v20'], 'RangeError: second'],
  [['src/a.ts(3,7): error TS2322: No.', 'Found 1 error.'], 'src/a.ts(3,7): error TS2322: No.'],
  [['✘ [ERROR] Unexpected "="', '    src/a.ts:3:7:', '  3 │ x'], '✘ [ERROR] Unexpected "=" src/a.ts:3:7:'],
  [
    ['Build failed with 1 error:', '[PARSE_ERROR] Unexpected token', '  ╭─[ src/a.ts:3:7 ]'],
    'Build failed with 1 error: [PARSE_ERROR] Unexpected token ╭─[ src/a.ts:3:7 ]',
  ],
])('names the newest error of %j', (lines, error) => expect(errorIn(lines)).toBe(error));

it.each([
  [['build started...', 'built in 5ms'], undefined],
  [['build started...', 'Build failed with 1 error:', 'a.ts:1:1'], { start: 1 }],
  [['Build failed with 1 error:', 'a.ts:1:1', 'build started...'], { start: 0, end: 2 }],
  [['build started...', 'Could not resolve "./b" from "a.ts"', 'file: /app/a.ts'], { start: 1 }],
  [['', 'Transform failed with 1 error:', 'a.ts:1:1: ERROR: No', 'file: /app/a.ts'], { start: 1 }],
])('finds the failed build in %j', (lines, build) => expect(failedBuildIn(lines)).toEqual(build));
