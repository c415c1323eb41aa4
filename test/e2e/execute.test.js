import { describe, expect, it } from 'vitest';
import { launch, sharedApp } from '../support/launch.js';
import { electronOn, sharedRun } from '../support/run.js';
import { inShell } from '../support/shell.js';

const app = sharedApp();

describe.each(['renderer', 'main'])('in %s', (process) => {
  const run = (js, query = '') => app.post(`/test/execute?process=${process}${query}`, { js });

  it.each([
    ['1; 2', 2],
    ['', { $js: 'undefined' }],
    ['null', null],
    ['-0', { $js: '-0' }],
    ['-(2n ** 70n)', { $js: 'BigInt', value: '-1180591620717411303424' }],
    ['await Promise.resolve(3) // comment', 3],
    [
      'new Promise((resolve) => setTimeout(resolve, 1, new Map([[1, NaN]])))',
      { $js: 'Map', value: [[1, { $js: 'NaN' }]] },
    ],
    ['{ a: 1, b: await 2 }', { a: 1, b: 2 }],
    ['{ let a = 4; a }', 4],
    ['(a) => a', { $js: 'Function', value: '(a) => a' }],
    ['Symbol("s")', { $js: 'Symbol', value: 's' }],
    ['new URL("https://example.org")', { $js: 'Instance', class: 'URL', value: 'https://example.org/' }],
  ])('%s', async (js, value) => {
    expect((await run(js)).data).toEqual(value);
  });

  it('keeps a const, and lets it be declared again', async () => {
    await run('const kept = 1');
    expect((await run('kept')).data).toBe(1);
    expect((await run('const kept = 2; kept')).data).toBe(2);
  });

  it.each([
    ['function inner() { null.x }\ninner()', 'TypeError', /at inner \(<anonymous>:1:25\)\n +at <anonymous>:2:1$/],
    ['"use strict"; undeclaredName = 1', 'ReferenceError', /not defined/],
    ['Promise.reject(new RangeError("no"))', 'RangeError', /RangeError: no/],
    ['await 0; JSON.parse("{")', 'SyntaxError', /at JSON.parse/],
    ['(function deep(n) { n ? deep(n - 1) : JSON.parse("{") })(30)', 'SyntaxError', /at deep/],
  ])('reports what %s throws', async (js, name, stack) => {
    const reply = await run(js);
    expect(reply).toMatchObject({ code: 'RUNTIME', detail: expect.stringContaining(name), meta: { error: { name } } });
    expect(reply.meta.error.stack).toMatch(stack);
    expect(reply.meta.error.stack).not.toContain('node:inspector');
  });

  it("tags a thrown error's cause and code once", async () => {
    const { meta } = await run(`throw Object.assign(new Error('outer', { cause: new Error('inner') }), { code: 7n })`);
    expect(meta.error).toMatchObject({
      code: { $js: 'BigInt', value: '7' },
      cause: { $js: 'Error', message: 'inner' },
    });
  });

  it('shows code that lost its quotes as it arrived, and a spelling that works', async () => {
    const reply = await run('find(.item)');
    expect(reply).toMatchObject({
      code: 'VALIDATION',
      mayHaveRun: false,
      detail: expect.stringContaining('line 1, column 6. The code arrived as: find(.item)'),
    });
    const command = reply.recovery
      .slice(reply.recovery.indexOf('curl'))
      .replace('YOUR CODE', () => `["it's", typeof document]`);
    const { stdout } = await inShell(command);
    expect(JSON.parse(stdout).data).toEqual(["it's", process === 'main' ? 'undefined' : 'object']);
  });

  it.each(['for (;;);', 'new Promise((resolve) => { globalThis.keep = resolve; })'])(
    'gives up on %s, and goes on',
    async (js) => {
      await run('const kept = 2');
      expect(await run(js, '&timeout=300')).toMatchObject({ reason: 'timeout', mayHaveRun: true });
      expect((await run('kept')).data).toBe(2);
    },
  );
});

describe('beside the garbage collector', () => {
  const exposed = sharedRun({ command: (folder) => electronOn(folder, '--js-flags=--expose-gc') });
  const COLLECT = 'queueMicrotask(() => gc())';
  const GETTER = `({ get a() { ${COLLECT}; return 1; } })`;

  it.each([
    ['main', `${COLLECT}; 5`, 5],
    ['main', `await new Promise((resolve) => setTimeout(() => { resolve(4); ${COLLECT}; }))`, 4],
    ['main', GETTER, { a: 1 }],
    ['renderer', `new Promise((resolve) => setTimeout(() => { resolve(3); ${COLLECT}; }, 200))`, 3],
  ])('%s gives the result of %s', async (process, js, result) => {
    expect((await exposed.post(`/test/execute?process=${process}`, { js })).data).toEqual(result);
  });

  it('main outlives code that waits for a promise that nothing holds', async () => {
    const js = 'setTimeout(() => gc()); await new Promise(() => {})';
    expect((await exposed.post('/test/execute?process=main&timeout=1000', { js })).reason).toBe('timeout');
    expect(await exposed.inMain('1')).toBe(1);
  });
});

it('runs under a CSP that forbids eval, and previews DOM nodes', async () => {
  expect(
    await app.inPage(
      `new Promise((resolve) => setTimeout(() => { try { eval('1') } catch (error) { resolve(error.name) } }))`,
    ),
  ).toBe('EvalError');
  expect(await app.inPage(`[$('h1'), document.querySelectorAll('h1'), window]`)).toEqual([
    { $js: 'Node', value: '<h1 id="heading">Lab</h1>' },
    { $js: 'Instance', class: 'NodeList', value: [{ $js: 'Node', value: '<h1 id="heading">Lab</h1>' }] },
    { $js: 'Instance', class: 'Window' },
  ]);
});

it("has require in main, also after an await and for the app's own files", async () => {
  expect(
    await app.inMain(
      `await new Promise(setImmediate); [require('electron').app.name, require('./package.json').version]`,
    ),
  ).toEqual(['lab', '1.2.3']);
});

it('works in a page with a Map, a Set and an array toJSON of its own', async () => {
  const files = {
    'index.html': '<script>function Map() {} class Set {} Array.prototype.toJSON = () => "mine";</script>',
  };
  const odd = await launch({ files });
  const set = { $js: 'Set', value: [1] };
  expect((await odd.invoke('echo', [1, 2], set)).data).toEqual([[1, 2], set]);
  expect(await odd.invoke('echo', { $js: 'Map', value: [] })).toMatchObject({
    detail: expect.stringContaining('replaced Map'),
    mayHaveRun: false,
  });
  expect(await odd.inPage('[performance.memory]')).toMatchObject([
    { $js: 'Instance', value: { usedJSHeapSize: expect.any(Number) } },
  ]);
});

it('takes bare code as it is saved on Windows', async () => {
  const headers = { 'Content-Type': 'Text/JavaScript; charset=utf-8' };
  expect((await app.post('/test/execute', '\uFEFFconst a = "é"; // one\r\na\r\n', { headers })).data).toBe('é');
});
