import { beforeEach, expect, it } from 'vitest';
import { plainMain, sharedRun } from '../support/run.js';

const app = sharedRun({
  files: {
    'preload.cjs': `
      const { contextBridge, ipcRenderer } = require('electron');
      const held = [];
      const hold = (method) => (channel, value) =>
        new Promise((resolve) => held.push((wrap) => resolve(ipcRenderer[method](channel, wrap ? { ...value, at: 1 } : value))));
      contextBridge.exposeInMainWorld('api', {
        invoke: hold('invoke'),
        // The UI's own message goes out while this one is held.
        send(channel, value) {
          hold('send')(channel, value);
          setTimeout(() => ipcRenderer.send(channel, 'of the UI'));
          if (value.wrap) setTimeout(() => held.pop()(true), 600);
        },
        ui: () => ipcRenderer.invoke('work', 'of the UI'),
        count: () => held.length,
        clear: () => void held.splice(0),
      });`,
    ...plainMain(`
      globalThis.heard = [];
      ipcMain.on('note', (_event, value) => heard.push(value));
      ipcMain.handle('work', () => {});
      webContents.fromId(await openWindow()).setBackgroundThrottling(false);`),
  },
});

beforeEach(() => Promise.all([app.inPage('api.clear()'), app.inMain('heard.length = 0')]));

it("does not take the UI's message for the one that a bridge is holding", async () => {
  const reply = await app.post('/ipc/send/note', { text: 'mine' });
  expect(reply).toMatchObject({ reason: 'bridge-refused', mayHaveRun: true });
  expect([reply.meta.hint, await app.inMain('heard')]).toEqual([undefined, ['of the UI']]);
});

it("knows its message after the UI's, with a field that the bridge has added", async () => {
  const reply = await app.post('/ipc/send/note', { wrap: true });
  expect(reply).toMatchObject({ data: { received: true }, meta: { hint: expect.stringContaining('changed them') } });
  expect(await app.inMain('heard')).toEqual(['of the UI', { wrap: true, at: 1 }]);
});

it('blames neither the page nor the handler for a call that the bridge is holding', async () => {
  const reply = app.post('/ipc/invoke/work?timeout=1500', '"mine"');
  await expect.poll(() => app.inPage('api.count()')).toBe(1);
  await app.inPage('api.ui()');
  expect(await reply).toMatchObject({
    reason: 'timeout',
    mayHaveRun: true,
    detail: expect.stringMatching(/^The bridge has taken the call/),
  });
  expect((await reply).meta.hint).toBeUndefined();
});
