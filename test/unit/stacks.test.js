import { expect, it } from 'vitest';
import { formatFrames, framesIn, rewriteStacks } from '../../src/shared/stacks.ts';

const stackOf = (...frames) => ['Error: no', ...frames.map((frame) => `    at ${frame}`)].join('\n');
const tidied = (text, appPath) => rewriteStacks(text, (frame) => frame, appPath);

it.each([
  ['save (/app/a.js:1:2)', { name: 'save', path: '/app/a.js', line: 1, column: 2 }],
  ['/app (old)/a.js:1:2', { path: '/app (old)/a.js', line: 1, column: 2 }],
  ['new A (C:\\Apps (x86)\\a.js:1:2)', { name: 'new A', path: 'C:\\Apps (x86)\\a.js', line: 1, column: 2 }],
  ['async file:///app/a.mjs:1:2', { name: 'async', path: 'file:///app/a.mjs', line: 1, column: 2 }],
  ['http://localhost:5173/a.ts?t=1:3:4', { path: 'http://localhost:5173/a.ts?t=1', line: 3, column: 4 }],
  ['Array.map (<anonymous>)', { name: 'Array.map', path: '<anonymous>' }],
])('reads and writes the frame %s', (text, frame) => {
  expect(framesIn(stackOf(text))).toEqual([frame]);
  expect(tidied(stackOf(text))).toBe(stackOf(text));
});

it('leaves alone what it cannot read', () => {
  const text = stackOf('eval (eval at run (/app/a.js:1:2), <anonymous>:3:4)', 'a fault (see GET /ipc/faults)');
  expect(rewriteStacks(text, () => ({ path: 'wrong', line: 1 }))).toBe(text);
});

it("leaves out the harness's frames and the steps that led to them, and keeps what a console printed after them", () => {
  const text = stackOf(
    'save (/app/a.js:1:2)',
    'IpcMainImpl.emit (node:events:519:28)',
    'AsyncLocalStorage.run (node:internal/async_local_storage/async_hooks:91:14)',
    'within (/app/node_modules/electron-dev-harness/dist/testing/chunk-A.cjs:1:2)',
    'IpcMainImpl.emit (node:events:519:28)',
    "Session.<anonymous> (node:electron/js2c/browser_init:2:3) { code: 'E' }",
  );
  expect(tidied(text)).toBe(`${stackOf('save (/app/a.js:1:2)')} { code: 'E' }`);
});

it('folds each run of library frames, but not the innermost frame or a single one', () => {
  const frames = [
    '/app/node_modules/zod/a.js',
    '/app/node_modules/zod/b.js',
    '/app/node_modules/.pnpm/x/node_modules/@scope/x/c.js',
    '/app/a.js',
    'node:fs',
    '/app/b.js',
    'http://localhost:5173/node_modules/.vite/deps/react-dom_client.js?v=1',
    'node:internal/timers',
  ].map((path) => ({ path, line: 1 }));
  expect(formatFrames(frames)).toEqual([
    '/app/node_modules/zod/a.js:1',
    '... 2 frames in zod, @scope/x',
    '/app/a.js:1',
    'node:fs:1',
    '/app/b.js:1',
    '... 2 frames in react-dom_client, node',
  ]);
});

it('does not take an app that is installed in node_modules for a library', () => {
  const text = stackOf(...['a', 'b', 'c'].map((name) => `/x/node_modules/app/${name}.js:1:2`));
  expect(tidied(text, '/x/node_modules/app')).toBe(text);
});

it('maps each stack of a text, at its own indent', () => {
  const text = 'Error: a\n    at /out.js:1:1 {\n  [cause]: Error: b\n      at f (/out.js:2:1)\n}';
  expect(rewriteStacks(text, (frame) => ({ ...frame, path: '/a.ts', isGenerated: frame.line === 2 }))).toBe(
    'Error: a\n    at /a.ts:1:1 {\n  [cause]: Error: b\n      at f (/a.ts:2:1 [generated])\n}',
  );
});
