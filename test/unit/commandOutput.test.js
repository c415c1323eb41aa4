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
  [
    ['Error launching app', 'Unable to find Electron app at /a'],
    'Error launching app Unable to find Electron app at /a',
  ],
  [['Error: first', 'next', 'more', 'RangeError: second', 'Node.js v20'], 'RangeError: second'],
  [['src/a.ts(3,7): error TS2322: No.', 'Found 1 error.'], 'src/a.ts(3,7): error TS2322: No.'],
  [['✘ [ERROR] Unexpected "="', '    src/a.ts:3:7:', '  3 │ x'], '✘ [ERROR] Unexpected "=" src/a.ts:3:7:'],
  [
    ['Build failed with 1 error:', '[PARSE_ERROR] Unexpected token', '  ╭─[ src/a.ts:3:7 ]'],
    'Build failed with 1 error: [PARSE_ERROR] Unexpected token ╭─[ src/a.ts:3:7 ]',
  ],
])('names the newest error of %j', (lines, error) => expect(errorIn(lines)).toBe(error));

it('takes a build to have failed only until the next begins', () => {
  const failed = ['build started...', 'Build failed with 1 error:', 'a.ts:1:1'];
  expect([failed, [...failed, 'build started...'], []].map(failedBuildIn)).toEqual([1, -1, -1]);
});
