import { afterEach, describe, expect, it } from 'vitest';
import { localServer } from '../support/network.js';
import { plainMain, runApp, sharedRun } from '../support/run.js';

const FILES = {
  'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
    const show = (method, ...args) => ipcRenderer.invoke('show', method, ...args);
    contextBridge.exposeInMainWorld('ui', {
      show,
      asks: async () => { await ipcRenderer.invoke('echo'); alert('Careful.'); return confirm('Delete it?'); },
    });
    ipcRenderer.on('menu-open', () => show('showSaveDialogSync'));`,
  ...plainMain(`
    const { dialog } = require('electron');
    ipcMain.handle('show', async (_event, method, ...args) => { await new Promise(setImmediate); return dialog[method](...args); });
    ipcMain.handle('in-window', ({ sender }) => dialog.showMessageBoxSync(BrowserWindow.fromWebContents(sender), { message: 'Sure?', buttons: ['Yes', '&Cancel'] }));
    ipcMain.handle('throws-later', () => new Promise((resolve) => setTimeout(() => { setTimeout(resolve, 20); throw new Error('Late.'); })));
    const ask = () => plain.asked.push(dialog.showMessageBoxSync({ buttons: ['Go', 'Cancel'] }));
    plain.asked = [];
    ipcMain.handle('on-load', () => void new BrowserWindow().webContents.once('did-finish-load', ask).loadURL('about:blank'));
    ipcMain.handle('on-error', (_event, url) => void require('electron').net.request(url).on('error', ask).end());
    ipcMain.handle('by-push', ({ sender }) => sender.send('menu-open'));
    ipcMain.on('after-reply', () => setTimeout(() => plain.notes.push(dialog.showSaveDialogSync()), 100));
    await openWindow();`),
};

const app = sharedRun({ files: FILES });
const queue = (method, answer) => app.post('/dev/dialogs', { method, answer });
const NOTHING = { $js: 'undefined' };

afterEach(() => app.http('DELETE', '/dev/dialogs'));

describe.each([
  ['showOpenDialogSync', ['/a'], ['/a'], NOTHING],
  ['showOpenDialog', { filePaths: ['/a'] }, { canceled: false, filePaths: ['/a'] }, { canceled: true, filePaths: [] }],
  ['showSaveDialogSync', '/a', '/a', ''],
  ['showSaveDialog', { filePath: '/a' }, { canceled: false, filePath: '/a' }, { canceled: true, filePath: '' }],
  ['showMessageBoxSync', 0, 0, 2],
  ['showMessageBox', { response: 0 }, { response: 0, checkboxChecked: false }, { response: 2, checkboxChecked: false }],
])('%s', (method, answer, answered, cancelled) => {
  it('gets its queued answer once, and is then cancelled at once', async () => {
    const show = () => app.invoke('show', method, { title: 'Notes', buttons: ['Save', "Don't Save", 'Cancel'] });
    await queue(method, answer);
    const [first, second] = [await show(), await show()];
    expect([first.data, second.data]).toEqual([answered, cancelled]);
    expect(first.meta.dialogs).toMatchObject([{ method, title: 'Notes', outcome: 'answered' }]);
    expect(second.meta.dialogs).toMatchObject([
      { method, outcome: 'cancelled', hint: expect.stringContaining('/dev/dialogs') },
    ]);
  });
});

it('an error box is listed, with its secrets masked', async () => {
  const { meta } = await app.invoke('show', 'showErrorBox', 'Failed', 'token=abc');
  expect(meta.dialogs).toEqual([
    { method: 'showErrorBox', title: 'Failed', message: 'token=[redacted]', outcome: 'cancelled' },
  ]);
});

describe('with nothing queued, a message box', () => {
  it.each([
    [{ buttons: ['Keep', 'Delete'], cancelId: 0 }, 0],
    [{ buttons: ['OK'] }, 0],
    [{}, 0],
  ])('%j answers %i', async (options, response) => {
    expect((await app.invoke('show', 'showMessageBoxSync', options)).data).toBe(response);
  });

  it('finds Cancel behind a mnemonic and a parent window', async () => {
    expect((await app.invoke('in-window')).data).toBe(1);
  });

  it.each([
    ['showMessageBoxSync', ['Delete', 'Keep']],
    ['showMessageBox', ['Yes', 'No']],
    ['showMessageBox', ['&Delete']],
  ])('%s with %j throws, and presses none', async (method, buttons) => {
    expect(await app.invoke('show', method, { buttons })).toMatchObject({
      detail: expect.stringContaining('will not guess'),
      recovery: expect.stringContaining('POST /dev/dialogs'),
      meta: { dialogs: [{ buttons, outcome: 'threw' }] },
    });
  });
});

it('an answer for a button that is not there throws', async () => {
  await queue('showMessageBoxSync', 5);
  expect((await app.invoke('in-window')).detail).toContain('button 5');
});

it('an answer waits for its own method, and one of the wrong shape is refused', async () => {
  await queue('SHOWSAVEDIALOGSYNC', '/a');
  await app.invoke('show', 'showOpenDialogSync');
  expect((await app.get('/dev/dialogs')).data).toMatchObject({
    queued: [{ answer: '/a' }],
    recent: [{ method: 'showOpenDialogSync' }],
  });
  for (const answer of ['/a', ['/a'], undefined])
    expect((await queue('showOpenDialog', answer)).recovery).toContain('"filePaths"');
});

it("a page's alert and confirm are answered too, also after an await", async () => {
  expect(await app.post('/bridge/call/ui.asks')).toMatchObject({
    data: false,
    meta: {
      dialogs: [
        { method: 'alert', message: 'Careful.' },
        { method: 'confirm', outcome: 'cancelled' },
      ],
    },
  });
  await queue('confirm', true);
  expect(await app.inPage(`confirm('Really?')`)).toBe(true);
});

describe('a dialog that a call causes by a longer way', () => {
  it('from code', async () => {
    for (const [path, body] of [
      ['/test/execute', { js: `ui.show('showOpenDialogSync')` }],
      ['/test/execute?process=main', { js: `require('electron').dialog.showOpenDialogSync()` }],
    ]) {
      expect((await app.post(path, body)).meta.dialogs, path).toHaveLength(1);
    }
  });

  it('from the page that heard its push', async () => {
    await app.invoke('by-push');
    await expect
      .poll(async () => (await app.get('/dev/dialogs')).data.recent)
      .toMatchObject([{ method: 'showSaveDialogSync' }]);
  });

  it('from an error that nothing catches, which Electron shows in a box', async () => {
    expect((await app.invoke('throws-later')).meta.dialogs).toMatchObject([
      { method: 'showErrorBox', message: expect.stringContaining('Late.') },
    ]);
  });

  it.each(['on-load', 'on-error'])("from one of Electron's events: %s", async (channel) => {
    const { port } = await localServer((_request, response) => response.destroy());
    await app.invoke(channel, `http://127.0.0.1:${port}`);
    await expect.poll(() => app.inMain('plain.asked.splice(0)')).toEqual([1]);
  });

  it('after the reply, when it is logged', async () => {
    await queue('showSaveDialogSync', '/late');
    await app.post('/ipc/send/after-reply');
    await expect.poll(() => app.inMain('plain.notes')).toEqual(['/late']);
    expect(await app.logs('search=/late')).toMatchObject([{ kind: 'dialog', level: 'warn' }]);
  });
});

it("a person's dialog opens as usual, beside a call in flight, and leaves the queue alone", async () => {
  const own = await runApp({
    files: {
      ...FILES,
      'preload.cjs': `const { ipcRenderer } = require('electron');
        const waiting = setInterval(async () => {
          if (!(await ipcRenderer.invoke('is-time'))) return;
          clearInterval(waiting);
          ipcRenderer.invoke('asks');
        }, 10);`,
      ...plainMain(`
        const closer = (plain.closer = new AbortController());
        ipcMain.handle('is-time', () => plain.isTime);
        ipcMain.handle('holds', () => new Promise(() => (plain.isTime = true)));
        ipcMain.handle('asks', async () => {
          plain.notes.push('open');
          await require('electron').dialog.showMessageBox({ message: 'Real', signal: closer.signal });
          plain.notes.push('closed');
        });
        await openWindow();`),
    },
  });
  await own.post('/dev/dialogs', { method: 'showMessageBox', answer: { response: 0 } });
  own.invoke('holds').catch(() => {});
  await expect.poll(() => own.inMain('plain.notes[0]')).toBe('open');
  expect((await own.get('/dev/dialogs')).data).toMatchObject({ queued: [{}], recent: [] });
  expect(await own.inMain('plain.notes')).not.toContain('closed');
  await own.inMain('plain.closer.abort()');
  await expect.poll(() => own.inMain('plain.notes')).toContain('closed');
});

it('a question on closing keeps the window open, unless its answer is queued', async () => {
  const own = await runApp({
    files: plainMain(`
      const window = BrowserWindow.fromWebContents(webContents.fromId(await openWindow()));
      const ask = () => require('electron').dialog.showMessageBoxSync(window, { message: 'Discard?', buttons: ['Yes', 'No'] });
      window.on('close', (event) => ask() === 1 && event.preventDefault());
      ipcMain.handle('close', () => window.close());`),
  });
  await expect.poll(async () => (await own.get('/ipc/channels/close')).ok).toBe(true);
  const threw = {
    dialogs: expect.arrayContaining([expect.objectContaining({ message: 'Discard?', outcome: 'threw' })]),
  };
  expect((await own.invoke('close')).meta).toMatchObject(threw);
  expect(await own.post('/control/quit?timeout=500')).toMatchObject({ reason: 'still-running', meta: threw });
  expect((await own.get('/dev/windows')).data).toHaveLength(1);
  await own.post('/dev/dialogs', { method: 'showMessageBoxSync', answer: 0 });
  expect((await own.post('/control/quit')).ok).toBe(true);
});

it('an answer that nothing has used within a minute is gone', async () => {
  const own = await runApp({ files: FILES });
  await own.post('/dev/dialogs', { method: 'showSaveDialogSync', answer: '/stale' });
  await own.inMain(`var { uptime } = process; void setImmediate(() => (process.uptime = () => uptime() + 61))`);
  await expect.poll(async () => (await own.get('/dev/dialogs')).data.queued).toEqual([]);
  expect((await own.invoke('show', 'showSaveDialogSync')).data).toBe('');
});
