import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { writeFiles } from '../support/appFolder.js';
import { bundle, lineWith, runBundledApp } from '../support/bundledApp.js';
import { forWholeFile } from '../support/launch.js';
import { localServer } from '../support/network.js';

const app = forWholeFile((onCleanUp) => runBundledApp({}, onCleanUp));

async function set(place, expression, target = app) {
  const reply = await target.post('/debug/logpoints', {
    ...(typeof place === 'string' ? lineWith(place) : place),
    expression,
  });
  expect(reply, reply.raw).toMatchObject({ ok: true });
  const read = async () => (await target.get('/debug/logpoints')).data.find(({ id }) => id === reply.data.id);
  return { ...reply.data, read, values: async () => (await read()).hits.map(({ value, error }) => error ?? value) };
}

afterEach(() => app.http('DELETE', '/debug/logpoints'));

describe('in the main process', () => {
  it('records a local variable of bundled TypeScript, as it was, until it is removed', async () => {
    const point = await set('// main', '({ sum, total, items })');
    expect(point).toMatchObject({
      file: join(app.folder, 'src/main.ts'),
      line: lineWith('// main').line,
      process: 'main',
    });
    const { data, effects } = await app.post('/ipc/invoke/total?effects=true', { args: [[{ price: 3 }]] });
    expect([data, await point.values()]).toEqual([6, [{ sum: 3, total: 6, items: [{ price: 3 }] }]]);
    expect(effects.logs).toMatchObject([{ kind: 'logpoint', msg: expect.stringContaining('"total":6') }]);
    await app.http('DELETE', `/debug/logpoints?id=${point.id}`);
    expect((await app.post('/ipc/invoke/total?effects=true', { args: [[]] })).effects.logs).toEqual([]);
  });

  it('reports an expression that throws, and shares a line', async () => {
    const [throws, works] = [await set('// main', 'missing.name'), await set('// main', 'total // a comment')];
    expect((await app.invoke('total', [])).data).toBe(0);
    await app.http('DELETE', `/debug/logpoints?id=${(await set('// main', '1')).id}`);
    await app.invoke('total', []);
    expect([await throws.values(), await works.values()]).toEqual([
      Array(2).fill('ReferenceError: missing is not defined'),
      [0, 0],
    ]);
  });

  it.each([
    ['// A comment', 'const total'],
    ['type Sum', 'let sum'],
  ])('moves from "%s" to the nearest line with code', async (asked, got) => {
    expect(await set(asked, '1')).toMatchObject({ requestedLine: lineWith(asked).line, line: lineWith(got).line });
  });

  it('finds the function that a variable belongs to, on a line with several', async () => {
    const points = [
      await set('// one line', 'n'),
      await set('items.reduce', 'items.length'),
      await set('items.reduce', 'item.price'),
    ];
    await app.invoke('double', 4);
    await app.invoke('total', [{ price: 1 }, { price: 2 }]);
    expect(await Promise.all(points.map(({ values }) => values()))).toEqual([[4], [2], [1, 2]]);
  });

  it('stops by itself in a hot loop, and no debugger statement pauses', async () => {
    const point = await set('// hot', 'step');
    expect((await app.post('/ipc/invoke/loop?timeout=50000')).data).toBe(499_999_500_000);
    const { stopped, count, hits } = await point.read();
    expect([stopped, hits.length, hits.at(-1).value]).toEqual([true, 100, count - 1]);
  });

  it("fires in a handler from the line that registers it, which is the channel's source", async () => {
    const points = [
      await set(`ipcMain.handle('total'`, 'items'),
      await set({ file: 'handlers.cjs', line: 9 }, 'typeof path'),
    ];
    await app.invoke('total', []);
    await app.invoke('files:read', 'a.md');
    expect(await Promise.all(points.map(({ values }) => values()))).toEqual([[[]], ['string']]);
  });

  it("does not take Electron's main.js for the app's", async () => {
    expect((await app.post('/debug/logpoints', { file: 'main.js', line: 1, expression: '1' })).reason).toBe(
      'unknown-file',
    );
  });

  it('finds a one-line handler after V8 has collected the code around it', async () => {
    const own = await runBundledApp({}, onTestFinished);
    await own.inMain(`var session = new (require('node:inspector/promises').Session)();
      session.connect();
      for (const command of ['Debugger.enable', 'Debugger.disable', 'HeapProfiler.collectGarbage']) await session.post(command);
      session.disconnect()`);
    const points = [await set('// one line', 'n', own), await set({ file: 'handlers.cjs', line: 6 }, 'args', own)];
    await own.invoke('double', 4);
    await own.invoke('echo', 5);
    expect(await Promise.all(points.map(({ values }) => values()))).toEqual([[4], [[5]]]);
  });

  it('works in a file that has no map', async () => {
    const point = await set({ file: 'handlers.cjs', line: 11 }, 'path');
    await app.invoke('files:read', 'a.md');
    expect(await point.values()).toEqual(['a.md']);
  });
});

describe('in a page', () => {
  it('records under a strict CSP, from the first line after a reload, and in a new window', async () => {
    const point = await set('// page', 'greeting');
    expect([point.process, await app.inPage(`greet('Ann')`)]).toEqual(['renderer', 'Hello, Ann']);
    await app.post('/control/reload');
    await expect.poll(point.values).toEqual(['Hello, Ann', 'Hello, at load']);
    const window = await app.open('openWindow');
    await expect
      .poll(async () => (await app.inPage(`greet('new')`, window)) && (await point.read()).hits.at(-1))
      .toMatchObject({ window, value: 'Hello, new' });
    await app.inMain(`require('electron').webContents.fromId(${window}).close()`);
  });

  it('records in a sandboxed preload, and on both sides for a shared file', async () => {
    const [inPreload, shared] = [await set('// preload', 'loud'), await set('// shared', 'gross')];
    await app.invoke('total', [{ price: 1 }]);
    await app.inPage(`tools.shout('hi'); withTax(2)`);
    await expect.poll(() => Promise.all([inPreload.values(), shared.values()])).toEqual([['HI'], [2, 4]]);
  });

  it("goes on beside the app's own debugger, and after that detaches", async () => {
    const point = await set('// page', 'name');
    const own = (js) => app.inMain(`var own = require('electron').webContents.fromId(1).debugger; ${js}`);
    expect(
      await own(
        `own.attach(); (await own.sendCommand('Runtime.evaluate', { expression: 'greet("theirs")' })).result.value`,
      ),
    ).toBe('Hello, theirs');
    await expect.poll(point.values).toEqual(['theirs']);
    await own('own.detach()');
    await expect.poll(async () => (await app.inPage(`greet('after')`)) && point.values()).toContain('after');
  });

  it('leaves an open DevTools its own pauses', async () => {
    const own = await runBundledApp({ build: { drop: ['debugger'] } }, onTestFinished);
    const point = await set('// page', 'name', own);
    await own.inMain(
      `var page = require('electron').webContents.fromId(1); page.openDevTools({ mode: 'detach' }); void (await require('node:events').once(page, 'devtools-opened'))`,
    );
    await own.inPage(`greet('beside')`);
    await expect.poll(point.values).toEqual(['beside']);
    await expect
      .poll(async () => (await own.post('/test/execute?timeout=300', { js: 'debugger' })).reason)
      .toBe('timeout');
    await own.inMain('page.closeDevTools()');
    expect(await own.inPage('1')).toBe(1);
  });

  it('follows a script that has been rebuilt, with its map on a dev server', async () => {
    const own = await runBundledApp({}, onTestFinished);
    const { port } = await localServer(async ({ url }, response) => {
      response.setHeader('Cache-Control', 'no-store').end(await readFile(join(own.folder, url)).catch(() => ''));
    });
    await own.inMain(`require('electron').webContents.fromId(1).loadURL('http://127.0.0.1:${port}/index.html')`);
    const { file, line } = lineWith('// page');
    const point = await set({ file: join(own.folder, file), line }, 'greeting', own);
    await writeFiles(own.folder, {
      [file]: (await readFile(join(own.folder, file), 'utf8')).replace('Hello', 'Welcome'),
    });
    await bundle(own.folder, { banner: { js: '\n\n\n' } });
    await own.post('/control/reload');
    await expect.poll(async () => (await own.inPage(`greet('Ann')`)) && point.values()).toContain('Welcome, Ann');
  });
});

it.each(['main.ts', './src/main.ts', 'SRC\\Main.ts'])('takes the file as %s', async (file) => {
  expect((await set({ file, line: lineWith('// main').line }, '1')).file).toBe(join(app.folder, 'src/main.ts'));
});

it.each([
  [{ file: 'mian.ts' }, 'unknown-file', 'src/main.ts'],
  [{ file: 'ain.ts' }, 'unknown-file', 'src/main.ts'],
  [{ file: 'index.ts' }, 'ambiguous-file', 'src/preload/index.ts'],
  [{ expression: '1); (2' }, 'syntax-error', 'one JavaScript expression'],
  [{ line: 0 }, 'bad-option', 'line'],
])('refuses %j', async (change, reason, advice) => {
  const reply = await app.post('/debug/logpoints', { file: 'main.ts', line: 1, expression: '1', ...change });
  expect([reply.reason, reply.recovery, (await app.get('/debug/logpoints')).data]).toEqual([
    reason,
    expect.stringContaining(advice),
    [],
  ]);
});
