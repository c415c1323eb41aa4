import { describe, expect, it, onTestFinished } from 'vitest';
import { lineWith, runBundledApp } from '../support/bundledApp.js';
import { forWholeFile } from '../support/launch.js';

const LIMIT = 'timeout=1000';

describe('an endless loop that was sent is stopped, and the app lives on with its state', () => {
  const app = forWholeFile((onCleanUp) => runBundledApp({}, onCleanUp));

  async function expectRescue(js, process) {
    const run = (code, query = '') => app.post(`/test/execute?process=${process}&${query}`, { js: code });
    await run('globalThis.kept = 7');
    expect(await run(js, LIMIT)).toMatchObject({ reason: 'timeout', detail: expect.stringContaining('been stopped') });
    expect([(await run('kept')).data, (await app.invoke('echo', 1)).data]).toEqual([7, [1]]);
  }

  it('in main', () => expectRescue('while (true) {}', 'main'));

  it.each([
    'while (true) {}',
    'await new Promise((resolve) => setTimeout(resolve)); while (true) {}',
    'while (true) await 0',
    'await 0; spin()',
  ])('in a page: %s', (js) => expectRescue(js, 'renderer'));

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
