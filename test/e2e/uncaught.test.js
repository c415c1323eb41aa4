import { describe, expect, it } from 'vitest';
import { launch, withMain } from '../support/launch.js';
import { plainMain, runApp, sharedRun } from '../support/run.js';

/** The app's own interval runs what a test gives it, so no request is the cause of that. */
const CHORES = `globalThis.chores = []; setInterval(() => chores.shift()?.(), 5);`;
const throwing = (message) => `() => { throw new Error(${JSON.stringify(message)}); }`;
const doChores = (app, ...chores) => app.inMain(`void chores.push(${chores})`);

const errorsOf = async (app) => (await app.get('/health')).data.errors;
const boxesOf = async (app) => (await app.get('/dev/dialogs')).data.open;
const uncaughtLogs = async (app) => (await app.logs()).filter(({ kind }) => kind === 'uncaught');
const timesPrinted = (app, text) => app.output().split(text).length - 1;

describe('an uncaught error', () => {
  const app = sharedRun({ files: plainMain(`${CHORES} await openWindow();`) });

  it('in main does not block, and is on the screen, in the terminal, in the log and in /health', async () => {
    expect(await errorsOf(app)).toBeUndefined();
    await doChores(app, throwing('tick failed, token=abc'));
    await expect.poll(() => boxesOf(app)).toMatchObject([{ detail: expect.stringContaining('tick failed') }]);
    expect(await errorsOf(app)).toEqual({
      count: 1,
      newest: {
        message: 'tick failed, token=[redacted]',
        source: 'main',
        at: expect.any(String),
        time: expect.any(String),
      },
    });
    expect(await app.logs('search=tick')).toMatchObject([{ kind: 'uncaught', msg: expect.stringMatching(/\n +at /) }]);
    await app.printed(/Uncaught Error: tick failed.*\n +at /);
    expect(await app.inPage('1 + 1')).toBe(2);
  });

  it('opens one box at a time, and is shown once however often it repeats', async () => {
    await app.inMain(`globalThis.again = ${throwing('again')}; void chores.push(again, again, again)`);
    await expect.poll(async () => (await errorsOf(app)).count).toBe(4);
    const boxes = await boxesOf(app);
    expect(boxes).toHaveLength(1);
    await app.post('/dev/dialogs', { id: boxes[0].id, answer: { response: 0 } });
    await doChores(app, 'again');
    await expect.poll(() => boxesOf(app)).toMatchObject([{ detail: expect.stringContaining('again') }]);
    await app.post('/dev/dialogs', { id: (await boxesOf(app))[0].id, answer: { response: 0 } });
    await doChores(app, 'again', throwing('other'));
    await expect.poll(() => boxesOf(app)).toMatchObject([{ detail: expect.stringContaining('other') }]);
    await app.printed(/Error: other/);
    expect(timesPrinted(app, 'Error: again')).toBe(1);
  });

  it('counts as a rejection too, and in a page, with a message of bounded length', async () => {
    const { count } = await errorsOf(app);
    await doChores(app, `() => Promise.reject(new Error('x'.repeat(9000)))`);
    await expect.poll(async () => (await errorsOf(app)).count).toBe(count + 1);
    expect((await errorsOf(app)).newest.message.length).toBeLessThan(600);
    await app.inPage(`console.error('not uncaught'); void setTimeout(() => { throw new TypeError('in a page'); })`);
    await expect
      .poll(() => errorsOf(app))
      .toMatchObject({ count: count + 2, newest: { message: 'in a page', source: 'renderer' } });
  });

  it('is no start-up error once the app has had a window', async () => {
    await app.inMain(`require('electron').BrowserWindow.getAllWindows()[0].destroy()`);
    expect((await app.get('/health')).data.notReady.reason).toBe('no-window');
  });

  it('leaves a box that does not keep the app from ending on SIGTERM', async () => {
    expect(await boxesOf(app)).toHaveLength(1);
    process.kill((await app.get('/health')).data.pid, 'SIGTERM');
    await app.exited;
  });
});

it("with the library, leaves an error to the app's own listener, and its box takes no part in window-all-closed", async () => {
  const app = await launch({
    files: withMain(`await startTestingServer({ channels }); ${CHORES}
      process.once('uncaughtException', ({ message }) => lab.notes.push(message));
      app.on('window-all-closed', () => app.quit());
      lab.window = await openWindow();`),
  });
  await doChores(app, throwing('handled'));
  await expect.poll(() => app.inMain('lab.notes')).toEqual(['handled']);
  expect(await boxesOf(app)).toEqual([]);
  expect(await errorsOf(app)).toMatchObject({ count: 1 });

  await doChores(app, throwing('not handled'));
  await expect.poll(() => boxesOf(app)).toHaveLength(1);
  await app.printed(/Error: not handled/);
  expect(app.output()).not.toContain('Error: handled');
  await doChores(app, '() => lab.window.close()').catch(() => {});
  expect(await app.exited).toEqual([0, null]);
});

describe.concurrent('a throw at start-up', () => {
  const esm = (code) => ({ 'package.json': { name: 'plain', main: 'main.mjs' }, 'main.mjs': code });
  const cjs = (code) => ({ 'main.cjs': `const { app, BrowserWindow } = require('electron');\n${code}` });

  it.for([
    [
      'before a window gets its page',
      cjs(`app.whenReady().then(() => new BrowserWindow().loadFile(page));`),
      'page is not defined',
      'main.cjs:2',
    ],
    ['at the top of a CommonJS main', cjs(`throw new Error('no config');`), 'no config', 'main.cjs:2'],
    ['from a syntax error', cjs(`const a = {;`), 'Unexpected token', 'main.cjs:2'],
    ['at the top of an ESM main', esm(`await 0;\nthrow new Error('no config');`), 'no config', 'main.mjs:2'],
    ['from a syntax error in an ES module', esm(`\nconst a = {;`), 'Unexpected token', 'main.mjs:2'],
    ['from a missing import', esm(`import 'not-installed';`), 'not-installed', ''],
  ])('%s is the answer of each route that needs a page', async ([, files, message, place], { onTestFinished }) => {
    const app = await runApp({ files, waitFor: 'server' }, onTestFinished);
    const data = { error: { message: expect.stringContaining(message), stack: expect.stringContaining(place) } };
    const failure = { code: 'NOT_INITIALIZED', reason: 'startup-error', detail: expect.stringContaining(place), data };
    // The test would time out long before this wait does.
    expect(await app.get('/health?wait=120000')).toMatchObject(failure);
    expect((await app.get('/health')).data).toMatchObject({
      ready: false,
      notReady: { reason: 'startup-error', data },
      errors: { count: 1 },
    });
    expect(await app.invoke('never-registered')).toMatchObject(failure);
    expect(await app.get('/ui/snapshot')).toMatchObject(failure);
    expect(await app.post('/test/execute?window=1', { js: '1' })).toMatchObject(failure);
    expect((await errorsOf(app)).newest.at ?? '').toMatch(new RegExp(place ? `${place}$` : '^$'));
    expect(await uncaughtLogs(app)).toMatchObject([{ source: 'main', msg: expect.stringContaining(message) }]);
    expect(timesPrinted(app, (await app.get('/ui/snapshot')).data.error.message)).toBe(1);
  });

  it('is reported by the library too, until a window opens all the same', async ({ onTestFinished }) => {
    const files = cjs(`require('electron-dev-harness/testing').startTestingServer({ port: 0 });
      throw new Error('bad key, token=abc');`);
    const app = await runApp({ files, bare: true, waitFor: 'server' }, onTestFinished);
    const { reason, raw } = await app.get('/ui/snapshot');
    expect(reason).toBe('startup-error');
    expect(raw).not.toContain('token=abc');
    await app.open('openWindow');
    expect(await app.ready()).toMatchObject({ ready: true, errors: { count: 1 } });
  });

  it('does not end the wait for an app that goes on to open a window', async ({ onTestFinished }) => {
    const files = plainMain(`Promise.reject(new Error('no updates'));
      await app.whenReady();
      setTimeout(openWindow, 1500);`);
    const app = await runApp({ files, waitFor: 'server' }, onTestFinished);
    expect(await app.ready()).toMatchObject({ ready: true, errors: { newest: { message: 'no updates' } } });
  });
});
