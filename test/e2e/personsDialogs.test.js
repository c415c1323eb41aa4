import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import { writeFiles } from '../support/appFolder.js';
import { plainMain, runApp, sharedRun } from '../support/run.js';
import { uiOf } from '../support/ui.js';

const app = sharedRun({
  files: {
    'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
      contextBridge.exposeInMainWorld('ui', { call: (channel) => ipcRenderer.invoke(channel) });`,
    ...plainMain(`
      const { dialog, Menu } = require('electron');
      const ask = async () => (await dialog.showMessageBox({ message: 'Save changes?', buttons: ['Save', "Don't Save"], cancelId: 1 })).response;
      const page = webContents.fromId(await openWindow());
      const window = BrowserWindow.fromWebContents(page);
      window.on('close', (event) => (event.preventDefault(), ask().then((response) => plain.notes.push(response))));
      page.on('will-navigate', (event) => (event.preventDefault(), ask()));
      ipcMain.handle('ask', ask);
      ipcMain.handle('close', () => window.close());
      ipcMain.handle('ask-later', async () => plain.notes.push(await new Promise((resolve) => (plain.goOn = resolve)).then(ask)));
      ipcMain.handle('menu', () => Menu.buildFromTemplate([{ label: 'Rename' }]).popup());
      ipcMain.handle('download', () => page.downloadURL('data:text/plain,from main'));
      // A person closes the window by making this file.
      const fs = require('node:fs');
      setInterval(() => fs.existsSync('close') && (fs.rmSync('close'), window.close()), 10);`),
  },
});
const { show, act } = uiOf(app);
const dialogs = async () => (await app.get('/dev/dialogs')).data;
const queue = (method, answer) => app.post('/dev/dialogs', { method, answer });

async function answerOpen(answer) {
  await expect.poll(async () => (await dialogs()).open).toHaveLength(1);
  const [open] = (await dialogs()).open;
  expect((await app.post('/dev/dialogs', { id: open.id, answer })).data.open).toEqual([]);
  return open;
}

afterEach(() => app.http('DELETE', '/dev/dialogs'));

it("a person's question on closing opens, right after a call and after a close that a call has tried", async () => {
  expect((await app.invoke('close')).meta.dialogs).toMatchObject([{ outcome: 'cancelled' }]);
  await queue('showMessageBox', { response: 1 });
  await writeFiles(app.folder, { close: '' });
  expect(await answerOpen({ response: 0 })).toMatchObject({
    method: 'showMessageBox',
    message: 'Save changes?',
    canAnswer: true,
  });
  expect([await app.inMain('plain.notes.splice(0)'), (await dialogs()).queued.length]).toEqual([[1, 0], 1]);
});

describe('a dialog after a timer in the page opens, and the request that it holds up says so', () => {
  it.each([
    ["ui.call('ask')", { response: 1 }, 1],
    ["confirm('Sure?')", true, true],
    ["confirm('Sure?')", false, false],
  ])('%s', async (code, answer, result) => {
    const js = `window.result = await new Promise((resolve) => setTimeout(() => resolve(${code}), 50))`;
    expect(await app.post('/test/execute?timeout=1500', { js })).toMatchObject({
      reason: 'dialog-open',
      meta: { dialogs: [{ outcome: 'open' }] },
    });
    await answerOpen(answer);
    await expect.poll(() => app.inPage('window.result')).toBe(result);
  });
});

it('an id that is not open is refused', async () => {
  expect((await app.post('/dev/dialogs', { id: 999, answer: true })).reason).toBe('unknown-dialog');
});

describe('a request whose client has hung up', () => {
  async function hangUpOnce(condition, path, body) {
    const caller = new AbortController();
    const sent = app.post(path, body, { signal: caller.signal }).catch(() => {});
    await expect.poll(condition).toBe(true);
    caller.abort();
    await sent;
  }

  it('owns no dialog', async () => {
    await hangUpOnce(() => app.inMain('Boolean(plain.goOn)'), '/ipc/invoke/ask-later');
    await app.inPage('0');
    await app.inMain('plain.goOn()');
    await answerOpen({ response: 0 });
    expect(await app.inMain('plain.notes.splice(0)')).toEqual([0]);
  });

  it('stops typing', async () => {
    await show('<textarea></textarea>');
    const length = () => app.inPage("document.querySelector('textarea').value.length");
    await hangUpOnce(async () => (await length()) > 0, '/ui/press?timeout=60000', {
      selector: 'textarea',
      text: 'x'.repeat(1000),
    });
    // This waits for its turn.
    await act('press', { key: 'Shift' });
    expect(await length()).toBeLessThan(500);
  });
});

it("a question about a link that an action has clicked is the action's", async () => {
  await show('<a href="other.html">Away</a>');
  await act('click', { name: 'Away' });
  await expect.poll(dialogs).toMatchObject({ open: [], recent: [{ message: 'Save changes?' }] });
});

describe('a download', () => {
  const saved = (name) => expect.poll(() => readFile(join(app.folder, name), 'utf8'));

  it('goes where the queued answer says, or is cancelled', async () => {
    await show('<a href="data:text/plain,hi" download=n.txt>Export</a>');
    expect((await act('click', { name: 'Export' })).meta.dialogs).toMatchObject([
      { method: 'showSaveDialog', defaultPath: 'n.txt', outcome: 'cancelled' },
    ]);
    await queue('showSaveDialog', { filePath: join(app.folder, 'clicked.txt') });
    expect((await act('click', { name: 'Export' })).meta.dialogs).toMatchObject([{ outcome: 'answered' }]);
    await saved('clicked.txt').toBe('hi');
    await queue('showSaveDialog', { filePath: join(app.folder, 'called.txt') });
    await app.invoke('download');
    await saved('called.txt').toBe('from main');
  });

  it("that is a person's is listed", async () => {
    const own = await runApp({
      files: {
        'index.html':
          '<a id=a href="data:text/plain,hi" download=n.txt></a><script>setTimeout(() => a.click(), 100)</script>',
      },
    });
    await expect
      .poll(async () => (await own.get('/dev/dialogs')).data.open)
      .toMatchObject([{ defaultPath: 'n.txt', canAnswer: false }]);
    expect((await own.post('/dev/dialogs', { id: 1, answer: { filePath: '/a' } })).reason).toBe('cannot-answer');
  });
});

it('a File System Access picker is never said to be answered', async () => {
  await show('<button onclick="showOpenFilePicker().catch(({ name }) => (window.result = name))">Open</button>');
  await queue('showOpenDialog', { filePaths: [join(app.folder, 'main.cjs')] });
  expect(await act('click', { name: 'Open' })).toMatchObject({
    reason: 'cannot-answer',
    meta: { dialogs: [{ outcome: 'cancelled' }] },
  });
  expect(await app.inPage('result')).toBe('AbortError');
});

it('a menu path that matches no item fails the request, and the app hears nothing of it', async () => {
  await show(`<button onclick="window.result = ui.call('menu').then(() => 'closed', String)">Menu</button>`);
  await queue('popup', ['Renam']);
  expect(await act('click', { name: 'Menu' })).toMatchObject({
    reason: 'unknown-item',
    mayHaveRun: true,
    meta: { dialogs: [{ outcome: 'cancelled' }] },
  });
  expect(await app.inPage('result')).toBe('closed');
});
