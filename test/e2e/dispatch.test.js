// What must hold whether Electron dispatches in JavaScript or in native code. CI runs it with the shim and without.
import { beforeEach, describe, expect, it } from 'vitest';
import { launch, withMain } from '../support/launch.js';
import { NODE_WINDOW, plainMain, runApp, sharedRun } from '../support/run.js';
import { uiOf } from '../support/ui.js';

const app = sharedRun({
  files: {
    ...plainMain(`
      globalThis.got = [];
      ipcMain.handle('save', (event, ...args) => {
        got.push(args);
        console.log('saving');
        event.sender.send('saved', args[0]);
        return { saved: args[0] };
      });
      ipcMain.handle('ack', () => {});
      await openWindow();`),
    'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
      ipcRenderer.on('saved', () => ipcRenderer.invoke('ack'));
      contextBridge.exposeInMainWorld('notes', { save: (name) => ipcRenderer.invoke('save', name) });`,
    'generic.cjs': `const { contextBridge, ipcRenderer } = require('electron');
      contextBridge.exposeInMainWorld('api', {
        invoke: (channel, value) => ipcRenderer.invoke(channel, value === 'spoil' ? () => {} : value),
      });`,
    'clears.cjs': `const { contextBridge, ipcRenderer } = require('electron');
      contextBridge.exposeInMainWorld('names', ipcRenderer.eventNames());
      ipcRenderer.removeAllListeners();`,
  },
});

beforeEach(() => app.inMain('got.length = 0'));

describe('an unchanged app with no generic bridge', () => {
  it('has an invoke answered, with exactly its arguments once, in the trace and in effects', async () => {
    const { cursor } = (await app.get('/ipc/trace')).data;
    const reply = await app.post('/ipc/invoke/save?effects=true', { args: ['a', 2] });
    expect(reply).toMatchObject({ ok: true, data: { saved: 'a' }, meta: { via: 'ipcRenderer' } });
    expect(await app.inMain('got')).toEqual([['a', 2]]);
    expect(reply.effects.logs.map(({ msg }) => msg)).toEqual(['saving']);
    expect(reply.effects.ipc.map(({ channel }) => channel)).toEqual(['saved', 'ack']);
    expect((await app.get(`/ipc/trace?since=${cursor}&channel=save`)).data.entries).toMatchObject([
      { args: ['a', 2], result: { saved: 'a' } },
    ]);
    expect((await app.get('/health')).data.degraded).toBeUndefined();
  });

  it("has a fault apply to the UI's own call", async () => {
    await app.post('/ipc/faults', { channel: 'save', fail: 'Disk full', times: 1 });
    await expect(app.inPage(`notes.save('a')`)).rejects.toThrow('Disk full');
    expect(await app.inMain('got')).toEqual([]);
  });

  it('names a result that cannot be cloned, also behind a logger that has replaced console.error', async () => {
    await app.inMain(`globalThis.logError = console.error; globalThis.quiet = console.error = () => {}; 0`);
    const { reason } = await app.invoke('unclonable');
    const isLoggerBack = await app.inMain('const isBack = console.error === quiet; console.error = logError; isBack');
    expect([reason, isLoggerBack]).toEqual(['unclonable', true]);
  });

  it("blames an unclonable result on no other call, though that one's reply goes at the same moment", async () => {
    await app.inMain(`const gate = Promise.withResolvers(); let count = 0;
      require('electron').ipcMain.handle('together', async (_event, kind) => {
        if (++count === 3) gate.resolve();
        await gate.promise;
        if (kind === 'throws') throw new Error('Own.');
        return kind === 'plain' ? {} : { run() {} };
      })`);
    const replies = await Promise.all(['plain', 'throws', 'unclonable'].map((kind) => app.invoke('together', kind)));
    expect(replies.map(({ ok, reason, detail }) => reason ?? detail ?? ok)).toEqual([true, 'Own.', 'unclonable']);
  });

  it('takes calls in a page whose preload has removed all listeners, and shows that preload none', async () => {
    const window = await app.open('openWindow', { webPreferences: { preload: 'clears.cjs' } });
    expect((await app.post(`/ipc/invoke/echo?window=${window}`, 1)).data).toEqual([1]);
    expect(await app.inPage('names', window)).toEqual([]);
  });
});

it("does not hand the mark of a call that was never sent to the UI's next one", async () => {
  const window = await app.open('openWindow', { webPreferences: { preload: 'generic.cjs' } });
  expect((await app.post(`/ipc/invoke/save?window=${window}`, '"spoil"')).ok).toBe(false);
  await app.inMain(`require('electron').webContents.fromId(${window}).executeJavaScript('api.invoke("save", 5)')`);
  // Only a call of the UI's own would take the place of what the harness's calls have taught.
  expect((await app.get('/ipc/channels/save')).data.observedArgs).toContain('number');
  expect(await app.inMain('got')).toEqual([[5]]);
});

it("sees a frame's own handler, and does not call its channel unhandled", async () => {
  const framed = await runApp({
    files: plainMain(`const window = new BrowserWindow(await app.whenReady().then(() => (${NODE_WINDOW})));
      window.webContents.mainFrame.ipc.handleOnce('framed', () => 1);
      await window.loadFile('index.html');`),
  });
  expect(await framed.inPage(`require('electron').ipcRenderer.invoke('framed')`)).toBe(1);
  await framed.inPage(`process.getProcessMemoryInfo()`);
  expect((await framed.get('/ipc/trace')).data.entries).toMatchObject([{ channel: 'framed', result: 1 }]);
  expect((await framed.get('/ipc/doctor')).data.findings).toEqual([]);
});

it('follows a `handle` that was taken before it started, and what an app does to the private map', async () => {
  const files = withMain(`const { handle } = ipcMain;
    await startTestingServer();
    handle('taken', () => 'taken');
    const handlers = ipcMain._invokeHandlers;
    const inner = handlers.get('count');
    handlers.set('count', (event) => inner(event));
    handlers.delete('echo');
    await openWindow();`);
  const lab = await launch({ files });
  expect((await lab.post('/ipc/invoke/taken?via=ipcRenderer')).data).toBe('taken');
  expect((await lab.invoke('count')).data).toBe(1);
  expect((await lab.get('/ipc/stats')).handlers.count.calls).toBe(1);
  expect((await lab.invoke('echo')).reason).toBe('unknown-channel');
});

it('registers its preload under one id, which Electron keys its code cache by', async () => {
  const scripts = await app.inMain(`require('electron').session.defaultSession.getPreloadScripts()`);
  expect(scripts.at(-1).id).toBe('electron-dev-harness');
});

it.runIf(process.env.ELECTRON_SHIM)('the shim goes around what native code would', async () => {
  const window = await app.open('openWindow', {
    webPreferences: { nodeIntegration: true, contextIsolation: false, preload: '' },
  });
  await app.inPage(
    `const { ipcRenderer } = require('electron'); globalThis.seen = [];
    ipcRenderer.emit = () => seen.push('emit');
    void ipcRenderer.on('pushed', () => seen.push('listener'))`,
    window,
  );
  await uiOf(app).inWindow(
    `electron.ipcMain._invokeHandlers.get = () => () => 'replaced'; contents.send('pushed')`,
    window,
  );
  expect(await app.inPage(`[await ipcRenderer.invoke('echo'), seen]`, window)).toEqual([[], ['listener']]);
});
