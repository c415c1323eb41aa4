import { describe, expect, it, onTestFinished } from 'vitest';
import { lineWith, runBundledApp } from '../support/bundledApp.js';
import { forWholeFile } from '../support/launch.js';
import { plainMain, runApp } from '../support/run.js';

const LIMIT = 'timeout=1000';

describe('an endless loop that was sent is stopped, and the app lives on with its state', () => {
  const app = forWholeFile((onCleanUp) => runBundledApp({}, onCleanUp));

  async function expectRescue(js, process) {
    const run = (code, query = '') => app.post(`/test/execute?process=${process}&${query}`, { js: code });
    await run('globalThis.kept = 7');
    expect(await run(js, LIMIT)).toMatchObject({ reason: 'timeout', detail: expect.stringContaining('been stopped') });
    expect([(await run('kept')).data, (await app.invoke('echo', 1)).data]).toEqual([7, [1]]);
  }

  describe.each(['main', 'renderer'])('in %s', (process) => {
    it.each([
      'while (true) {}',
      'await new Promise((resolve) => setTimeout(resolve)); while (true) {}',
      'while (true) await 0',
      '[1].forEach(() => { for (;;) try { do; while (1) } catch {} })',
    ])('%s', (js) => expectRescue(js, process));

    it.each([
      ['let sum = 0; rows: for (const a of [1, 2]) for (const b of [10, 20]) { sum += a * b; continue rows } sum', 30],
      ['for (const key in { a: 1, b: 2 }) key', 'b'],
      ['var n = 0; if (n) while (1); else do n++; while (n < 3); n', 3],
      ['({ text: "for while", run() { for (;;) return 1 } }).run()', 1],
    ])('a loop that ends gives its value: %s', async (js, value) => {
      expect((await app.post(`/test/execute?process=${process}`, { js })).data).toEqual(value);
    });

    it('a function that was left behind is not stopped later', async () => {
      const run = (js, query = '') => app.post(`/test/execute?process=${process}&${query}`, { js });
      await run('void (globalThis.work = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); })', LIMIT);
      expect((await run('work(1200); "done"')).data).toBe('done');
    });
  });

  it('in a page that has a logpoint', async () => {
    await app.post('/debug/logpoints', { ...lineWith('// page'), expression: 'name' });
    await expectRescue('await new Promise((resolve) => setTimeout(resolve)); while (true) {}', 'renderer');
  });
});

describe("the app's own loop is left to run", () => {
  const { file, line } = lineWith('// stuck');

  it('and a call that times out says where it is', async () => {
    const app = await runBundledApp({}, onTestFinished);
    const waiting = await app.post(`/test/execute?${LIMIT}`, {
      js: 'setTimeout(spin); await new Promise((resolve) => (window.never = resolve))',
    });
    for (const reply of [waiting, await app.post(`/ipc/invoke/echo?${LIMIT}`)]) {
      expect(reply).toMatchObject({
        reason: 'timeout',
        data: { stack: [expect.stringContaining(`spin (${app.folder}/${file}:${line})`)] },
      });
      expect(reply.detail).toContain('is busy in spin');
    }
    expect((await app.post('/control/reload')).ok).toBe(true);
  });

  it('or, where that cannot be known, that the page is busy', async () => {
    const app = await runBundledApp({}, onTestFinished);
    await app.inMain(`void require('electron').webContents.fromId(1).executeJavaScript('spin()')`);
    await expect.poll(async () => (await app.post(`/ipc/invoke/echo?${LIMIT}`)).detail).toContain('is still busy');
  });
});

describe("a timeout never ends the app's own function", () => {
  const SAVE = `function unrelated(a) {
  return a + 1;
}
globalThis.save = function save(each = () => {}) {
  globalThis.job = ['begun'];
  try {
    for (const end = Date.now() + 2000; Date.now() < end; ) each();
    job.push('saved');
  } finally {
    job.push('cleaned');
  }
};`;
  const files = {
    ...plainMain(`require('./page.js'); await app.whenReady(); new BrowserWindow().loadFile('save.html');`),
    'save.html': '<script src=page.js></script>',
    'page.js': SAVE,
  };
  const app = forWholeFile((onCleanUp) => runApp({ files }, onCleanUp));
  const SLEEP = 'await new Promise((resolve) => setTimeout(resolve, 1500))';

  async function expectWhole(js, process) {
    const reply = await app.post(`/test/execute?process=${process}&${LIMIT}`, { js });
    expect(JSON.stringify(reply)).not.toContain('been stopped');
    const after = await app.post(`/test/execute?process=${process}`, { js: 'job.splice(0)' });
    expect(after.data).toEqual(['begun', 'saved', 'cleaned']);
    return reply;
  }

  describe.each(['main', 'renderer'])('in %s', (process) => {
    it.each(['save()', 'await 0; save()', 'save(() => { for (let i = 0; i < 5000; i++); })'])('%s', async (js) => {
      await expectWhole(js, process);
    });
  });

  it('in a page that has a logpoint', async () => {
    await app.post('/debug/logpoints', { file: 'page.js', line: 2, expression: 'a' });
    const reply = await expectWhole(`setTimeout(save, 300); ${SLEEP}`, 'renderer');
    expect(reply).toMatchObject({ reason: 'timeout', detail: expect.stringContaining('busy') });
  });
});
