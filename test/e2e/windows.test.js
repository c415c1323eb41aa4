import { expect, it } from 'vitest';
import { launch, withMain } from '../support/launch.js';

async function launchWith(body) {
  const files = withMain(
    `await startTestingServer({ channels }); await app.whenReady(); ${body}; console.log('all open');`,
  );
  const app = await launch({ files, waitFor: 'server' });
  await app.printed(/all open/);
  await app.ready();
  return app;
}

const callerOf = async (app, query = '') => (await app.post(`/ipc/invoke/inspect${query}`)).data.from;
const mainId = (app) => app.inMain('lab.main.webContents.id');

it('passes over blank, hidden and bridgeless pages, and DevTools', async () => {
  const app = await launchWith(`
    new BrowserWindow({ show: false });
    await openWindow({ show: false, url: 'about:blank' });
    await openWindow({ show: false });
    await openWindow({ webPreferences: { preload: undefined } });
    lab.main = await openWindow();
    (await openWindow()).focus();
    lab.main.webContents.openDevTools({ mode: 'detach' });
    await require('node:events').once(lab.main.webContents, 'devtools-opened')`);

  expect(await callerOf(app)).toBe(await mainId(app));
  expect(await app.inPage('1 + 1')).toBe(2);
  const { data } = await app.get('/dev/windows');
  expect(data.map((entry) => [entry.visible, entry.default])).toEqual([
    [false, false],
    [false, false],
    [false, false],
    [true, false],
    [true, true],
    [true, false],
  ]);
  expect(await callerOf(app, `?window=${data[2].id}`)).toBe(data[2].id);
  expect((await app.post(`/ipc/invoke/count?window=${data[0].id}`)).detail).toContain('has not loaded a page');
  expect(await app.post('/ipc/invoke/count?window=99')).toMatchObject({ code: 'NOT_FOUND', reason: 'no-window' });
});

it('finds the UI in a view, and lists views and webviews', async () => {
  const app = await launchWith(`
    await openWindow({ show: false, url: 'about:blank' });
    const window = new BaseWindow();
    lab.main = new WebContentsView({ webPreferences: { preload: PRELOAD, webviewTag: true } });
    window.contentView.addChildView(lab.main);
    await lab.main.webContents.loadURL('data:text/html,<webview src="data:text/html,guest"></webview>')`);

  expect(await callerOf(app)).toBe(await mainId(app));
  await expect
    .poll(async () => (await app.get('/dev/windows')).data.map(({ type, visible, status }) => [type, visible, status]))
    .toEqual([
      ['window', false, 'ready'],
      ['view', true, 'ready'],
      ['webview', true, 'ready'],
    ]);
  expect(await app.inPage('document.body.textContent', (await app.get('/dev/windows')).data[2].id)).toBe('guest');
  expect((await app.post('/control/resize?width=500')).data.bounds.width).toBe(500);
});

it('stays with the main page when it is hidden or has crashed, and never falls back to a helper', async () => {
  const app = await launchWith(
    `await openWindow({ show: false }); lab.main = await openWindow(); lab.second = await openWindow()`,
  );
  await app.inMain('lab.main.hide()');
  expect(await callerOf(app)).toBe(await mainId(app));

  await app.inMain(`process.kill(lab.main.webContents.getOSProcessId(), 'SIGKILL')`);
  await expect.poll(async () => (await app.invoke('count')).reason).toBe('renderer-gone');

  await app.inMain('lab.main.destroy(); lab.second.destroy()');
  await expect
    .poll(() => app.invoke('count'))
    .toMatchObject({ reason: 'no-window', mayHaveRun: false, recovery: expect.stringContaining('helper') });
});

it('does not take a helper for the main page that closed before any request', async () => {
  const files = withMain(`await startTestingServer({ channels });
    await openWindow({ show: false });
    const main = await openWindow();
    await main.webContents.executeJavaScript('new Promise(requestAnimationFrame)');
    main.webContents.once('destroyed', () => console.log('main closed'));
    main.destroy();`);
  const app = await launch({ files, waitFor: 'server' });
  await app.printed(/main closed/);
  expect((await app.invoke('count')).reason).toBe('no-window');
});

it('does not take a helper that opens first for the main page', async () => {
  const files = withMain(
    `await startTestingServer({ channels }); await openWindow({ show: false }); lab.open = openWindow; console.log('helper open');`,
  );
  const app = await launch({ files, waitFor: 'server' });
  await app.printed(/helper open/);
  const caller = callerOf(app);
  const id = await app.inMain('(await lab.open()).webContents.id');
  expect(await caller).toBe(id);
});

it.each([
  ['its first page', `await openWindow({ url: 'file:///missing.html' }).catch(() => {})`],
  [
    'a later page',
    `const second = await openWindow(); await second.webContents.executeJavaScript('new Promise(requestAnimationFrame)'); await second.loadFile('missing.html').catch(() => {})`,
  ],
])('stays with the main page when a second window fails to load %s', async (_name, js) => {
  const app = await launchWith(`lab.main = await openWindow(); ${js}`);
  expect(await callerOf(app)).toBe(await mainId(app));
});

it('uses the only page of an app that never shows it', async () => {
  const app = await launchWith('lab.main = await openWindow({ show: false })');
  expect(await callerOf(app)).toBe(await mainId(app));
});

it.each([
  ['no sandbox', { sandbox: false }],
  ['no context isolation', { contextIsolation: false }],
  ['a session of its own', { partition: 'other' }],
])('works in a window with %s', async (_name, webPreferences) => {
  const app = await launchWith(`await openWindow({ webPreferences: ${JSON.stringify(webPreferences)} })`);
  expect((await app.invoke('echo', { $js: 'Set', value: [1] })).data).toEqual([{ $js: 'Set', value: [1] }]);
});
