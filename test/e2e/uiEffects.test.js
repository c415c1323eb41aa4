import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { plainMain, sharedRun } from '../support/run.js';
import { uiOf } from '../support/ui.js';

const app = sharedRun({
  files: {
    'preload.cjs': `
      const { contextBridge, ipcRenderer } = require('electron');
      contextBridge.exposeInMainWorld('call', (...args) => ipcRenderer.invoke(...args));
      ipcRenderer.on('menu:save', () => ipcRenderer.invoke('ask'));`,
    ...plainMain(`
      const { dialog, Menu } = require('electron');
      globalThis.done = [];
      const note = (name) => (_item, window) => done.push([name, window?.id]);
      for (const name of ['poll', 'now', 'later']) ipcMain.handle(name, () => console.log('ran', name));
      ipcMain.handle('ask', async () => done.push((await dialog.showSaveDialog({})).filePath));
      ipcMain.handle('focused', async () => { await null; done.push(BrowserWindow.getFocusedWindow()?.id); });
      Menu.setApplicationMenu(Menu.buildFromTemplate([
        { label: '&File', submenu: [
          { label: '&Save As…', accelerator: 'CmdOrCtrl+Shift+S', click: () => BrowserWindow.getFocusedWindow().webContents.send('menu:save') },
          { label: 'Note', accelerator: 'CmdOrCtrl+N', click: note('note') },
          { type: 'separator' },
          { label: 'Cut && Run', type: 'checkbox' },
          { label: 'Off', enabled: false, accelerator: 'CmdOrCtrl+O', click: note('off') },
          { label: 'Broken', click: () => { throw new Error('no luck'); } },
        ] },
        { label: 'View', submenu: [{ role: 'reload' }] },
      ]));
      const contents = webContents.fromId(await openWindow({ show: false }));
      contents.on('context-menu', () => Menu.buildFromTemplate([{ label: 'Rename', click: note('rename') }]).popup());`),
  },
});
const { show, act, inWindow } = uiOf(app);
const done = () => app.inMain('done.splice(0)');
const BRIEF = { timeout: 300 };

describe('the effects of an action', () => {
  it('hold the calls that it caused, at once or after a timer, and not those of a poll', async () => {
    await show(`<button id="a" onclick="call('now'); setTimeout(() => call('later'), 20); console.log('clicked')">a</button>
      <div id="host"><template shadowrootmode="open"><button onclick="call('poll', 'by hand')">b</button></template></div>
      <script>polls = 0; setInterval(() => call('poll').then(() => polls++), 5)</script>`);
    await act('wait', { js: 'polls > 2' });
    const { effects } = await act('click', { selector: '#a' }, { settle: 500 });
    expect(effects.ipc.map(({ channel }) => channel)).toEqual(['now', 'later']);
    expect(effects.logs.map(({ msg }) => msg).sort()).toEqual(['clicked', 'ran later', 'ran now']);
    const byHand = await act('click', { name: 'b' }, { effects: true });
    expect(byHand.effects.ipc.map(({ args }) => args)).toEqual([['by hand']]);
  });

  it('list its dialogs, which get the queued answers', async () => {
    await show(`<button onclick="confirm('Sure?') && call('ask')">Go</button>`);
    expect((await act('click', { name: 'Go' })).meta.dialogs).toMatchObject([
      { method: 'confirm', outcome: 'cancelled' },
    ]);
    await app.post('/dev/dialogs', { method: 'confirm', answer: true });
    await app.post('/dev/dialogs', { method: 'showSaveDialog', answer: { filePath: '/a' } });
    await act('click', { name: 'Go' });
    await expect.poll(() => app.inMain('done')).toEqual(['/a']);
    await done();
  });

  it("serve the page's file picker", async () => {
    await show(`<input type="file" hidden id="picker"><button onclick="picker.click()">Open</button>`);
    expect((await act('click', { name: 'Open' })).meta.dialogs).toMatchObject([
      { method: 'showOpenDialog', outcome: 'cancelled' },
    ]);
    await app.post('/dev/dialogs', { method: 'showOpenDialog', answer: { filePaths: [join(app.folder, 'main.cjs')] } });
    await act('click', { name: 'Open' });
    expect((await act('wait', { js: 'picker.files[0].name' })).data.value).toBe('main.cjs');
  });

  it('serve a pop-up menu', async () => {
    await show('<p>Row</p>');
    const rightClick = () => act('click', { selector: 'p', button: 'right' }, { settle: 200 });
    expect((await rightClick()).meta.dialogs).toMatchObject([
      { method: 'popup', buttons: ['Rename'], outcome: 'cancelled' },
    ]);
    await app.post('/dev/dialogs', { method: 'popup', answer: ['Rename'] });
    await rightClick();
    expect(await done()).toEqual([['rename', 1]]);
  });

  it('see its window as the focused one, while other code does not', async () => {
    await show(`<button onclick="call('focused')">Go</button>`);
    await act('click', { name: 'Go' }, { effects: true });
    await app.invoke('focused');
    expect(await done()).toEqual([1, { $js: 'undefined' }]);
  });
});

describe('the menu', () => {
  const click = (path, options) => act('menu', { path }, options);

  it('is listed without mnemonics or separators', async () => {
    const [file, view] = (await app.get('/ui/menu')).data;
    expect(file.items.map(({ label }) => label)).toEqual(['Save As…', 'Note', 'Cut & Run', 'Off', 'Broken']);
    expect(file.items.slice(2, 4)).toMatchObject([{ checked: false }, { enabled: false }]);
    expect(view).toEqual({ label: 'View', items: [{ label: 'Reload', role: 'reload', accelerator: 'CmdOrCtrl+R' }] });
  });

  it('waits for the calls that the page makes in answer to a click', async () => {
    await app.post('/dev/dialogs', { method: 'showSaveDialog', answer: { filePath: '/c' } });
    const { effects } = await click(['File', 'Save As…'], { effects: true });
    expect(effects.ipc.map(({ channel }) => channel)).toEqual(['menu:save', 'ask']);
    expect(await done()).toEqual(['/c']);
  });

  it("clicks an item for the app's window, and serves the dialog that follows through the page", async () => {
    await app.post('/dev/dialogs', { method: 'showSaveDialog', answer: { filePath: '/b' } });
    const { data, effects } = await click(['file', 'Save as...'], { settle: 300 });
    expect([data.path, effects.ipc.map(({ channel }) => channel)]).toEqual([
      ['File', 'Save As…'],
      ['menu:save', 'ask'],
    ]);
    await click('&File > Note');
    expect(await done()).toEqual(['/b', ['note', 1]]);
    expect((await click(['File', 'Cut & Run'])).data.checked).toBe(true);
    expect((await click(['File', 2])).data.checked).toBe(false);

    await app.inPage('window.old = true');
    await click(['View', 'Reload']);
    expect((await act('wait', { js: '!window.old' })).ok).toBe(true);
  });

  it('refuses what a person could not click, and reports a throw', async () => {
    expect((await click(['File', 'Off'])).reason).toBe('disabled');
    expect((await click(['File'])).recovery).toContain('Note');
    expect(await click(['File', 'Not'])).toMatchObject({
      code: 'NOT_FOUND',
      recovery: expect.stringMatching(/^Nearest: Note/),
    });
    expect(await click(['File', 'Broken'])).toMatchObject({
      reason: 'item-threw',
      meta: { error: { message: 'no luck' } },
    });
    expect(await done()).toEqual([]);
  });

  it('runs a shortcut once, unless the page or before-input-event takes the key', async () => {
    await show('<input autofocus>');
    expect((await act('press', { key: 'Mod+N' })).data.menu).toEqual(['File', 'Note']);
    await act('press', { key: 'Mod+O' });
    expect(await done()).toEqual([['note', 1]]);

    await app.inPage(
      'addEventListener("keydown", (event) => event.preventDefault(), { signal: (abort = new AbortController()).signal })',
    );
    await act('press', { key: 'Mod+N' });
    await app.inPage('abort.abort()');
    await inWindow(
      `contents.on('before-input-event', (event) => globalThis.blocks && event.preventDefault()); blocks = true`,
    );
    await act('press', { key: 'Mod+N' });
    expect(await done()).toEqual([]);

    await inWindow('blocks = false');
    await app.post('/control/focus');
    await act('press', { key: 'Mod+N' });
    expect(await done()).toEqual([['note', 1]]);
  });

  it("prefers a window's own", async () => {
    const window = await app.open('openWindow', { show: false });
    await inWindow(`window.setMenu(electron.Menu.buildFromTemplate([{ label: 'Own' }]))`, window);
    expect((await app.get(`/ui/menu?window=${window}`)).data).toEqual([{ label: 'Own' }]);
  });
});

describe('wait', () => {
  it.each([
    [{ selector: '#p' }, 'p.hidden = false'],
    [{ text: 'two  WORDS' }, 'p.hidden = false'],
    [{ selector: 'h1', text: 'Two' }, 'document.querySelector("h1").append("two")'],
    [{ role: 'heading', gone: true }, 'document.querySelector("h1").remove()'],
    [{ text: 'Head', gone: true }, 'document.querySelector("h1").hidden = true'],
    [{ js: 'const { ready } = window.state; ready' }, 'state = { ready: true }'],
    [{ js: 'Promise.resolve(window.flag)' }, 'flag = 1'],
    [{ text: 'Next page' }, 'void location.assign("next.html")'],
  ])('for %j times out with the cause, and returns once it holds', async (condition, change) => {
    await show('<h1>Head</h1><p id="p" hidden>Two <b>words</b></p><input value="two words">', {
      'next.html': 'Next page',
    });
    const waiting = act('wait', condition);
    expect(await act('wait', condition, BRIEF)).toMatchObject({
      reason: 'timeout',
      detail: expect.stringMatching(/^After 300 ms/),
    });
    await app.inPage(change);
    expect((await waiting).ok).toBe(true);
  });

  it('refuses code that could never be false or true', async () => {
    expect((await act('wait', { js: '1 +' })).reason).toBe('syntax-error');
    expect((await act('wait', { js: '() => false' })).code).toBe('VALIDATION');
  });

  it('for a channel counts what the last action caused, once, and then what comes later', async () => {
    await show(`<button onclick="call('now', 1)">Go</button>`);
    await app.invoke('later');
    await act('click', { name: 'Go' });
    expect((await act('wait', { channel: 'now' })).data).toMatchObject({ type: 'invoke', args: [1] });
    expect((await act('wait', { channel: 'now' }, BRIEF)).reason).toBe('timeout');
    expect((await act('wait', { channel: 'latr' }, BRIEF)).recovery).toContain('later');
    const waiting = act('wait', { channel: 'later' });
    await app.invoke('later', 2);
    expect((await waiting).data.args).toEqual([2]);
    expect((await act('wait', { channel: 'now', since: 0 })).ok).toBe(true);
  });
});
