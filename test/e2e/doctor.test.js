import { expect, it } from 'vitest';
import { NODE_WINDOW, plainMain, runApp } from '../support/run.js';

const findingsOf = async (app) => (await app.get('/ipc/doctor')).data.findings;
const kindsOf = async (app) => (await findingsOf(app)).map(({ kind, channel }) => `${kind} ${channel}`);
const inPage = (app, js, window) => app.inPage(`var { ipcRenderer } = require('electron'); ${js}`, window);

it('finds each kind of drift, and says what to do', async () => {
  const options = {
    channels: {
      invoke: ['echo', 'sender', 'files:read', 'unclonable', 'never', 'gone', 'note'],
      send: ['note', 'note-throws'],
      receive: ['unused'],
    },
    metadata: { ecoh: { description: 'A typo.' }, sender: { prefer: 'sendre' }, never: { prefer: 'echo' }, unused: {} },
  };
  const app = await runApp({
    files: plainMain(`
      require('electron-dev-harness/testing').startTestingServer(${JSON.stringify(options)});
      webContents.fromId(await openWindow(${NODE_WINDOW})).send('changed');`),
  });
  await inPage(
    app,
    `ipcRenderer.send('echo'); for (const n of [1, 2]) await ipcRenderer.invoke('files:raed').catch(() => {})`,
  );
  const finding = (kind, channel, detail, recovery) => ({
    kind,
    channel,
    detail: expect.stringContaining(detail),
    recovery: expect.stringContaining(recovery),
  });
  await expect
    .poll(() => findingsOf(app))
    .toEqual([
      finding('declared-unhandled', 'gone', 'nothing handles it', 'ipcMain.handle'),
      finding('declared-unhandled', 'note', 'It has an ipcMain.on', 'ipcMain.handle'),
      finding('handled-undeclared', 'count', 'not declared under invoke', 'defineChannels'),
      finding('pushed-undeclared', 'changed', 'was pushed', 'receive list'),
      finding('called-unhandled', 'echo', 'It has an ipcMain.handle', 'ipcMain.on'),
      finding('called-unhandled', 'files:raed', '2 times', 'Nearest: files:read'),
      finding('unknown-metadata', 'ecoh', 'describes "ecoh"', 'Nearest: echo'),
      finding('unknown-prefer', 'sender', 'prefer "sendre"', 'Nearest: sender'),
    ]);
});

it("finds nothing in a sound app that declares nothing, whatever a caller's typos", async () => {
  const app = await runApp({ files: plainMain(`await openWindow(${NODE_WINDOW})`) });
  await app.invoke('typo');
  await app.inMain(`var { ipcMain, webContents } = require('electron');
    var [page] = webContents.getAllWebContents();
    page.ipc.handle('shadowed', () => {});
    ipcMain.handle('shadowed', () => {});
    ipcMain.emit('from-main');
    page.ipc.on('own', () => {});
    page.mainFrame.ipc.on('frame', () => {});
    page.executeJavaScript('1')`);
  await inPage(app, `ipcRenderer.send('own'); ipcRenderer.send('frame'); await ipcRenderer.invoke('shadowed')`);
  await app.inMain(`ipcMain.removeHandler('shadowed'); page.ipc.removeHandler('shadowed')`);
  expect(await findingsOf(app)).toEqual([]);
});

it('drops a stray call once its window has a handler, and not for that of another window', async () => {
  const app = await runApp({ files: plainMain(`await openWindow(${NODE_WINDOW})`) });
  const other = await app.open('openWindow');
  await inPage(app, `await ipcRenderer.invoke('late').catch(() => {})`);
  await app.inMain(`require('electron').webContents.fromId(${other}).ipc.handle('late', () => {})`);
  expect(await findingsOf(app)).toMatchObject([
    { detail: expect.stringContaining(`Only window ${other} has a handler`) },
  ]);
  await app.inMain(`require('electron').ipcMain.handle('late', () => {})`);
  expect(await kindsOf(app)).toEqual([]);
});
