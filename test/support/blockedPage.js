import { expect } from 'vitest';

/** Blocks the page in a synchronous message until `lab.release()` runs in main. */
export async function blockPage(app) {
  await app.inMain(
    `require('electron').ipcMain.once('block', (event) => { lab.release = () => { event.returnValue = 1; }; }); 0`,
  );
  await app.inPage('setTimeout(block)');
  await expect.poll(() => app.inMain('typeof lab.release')).toBe('function');
}

export const BLOCKING_PRELOAD = {
  'preload.cjs': `const { contextBridge, ipcRenderer } = require('electron');
    require('electron-dev-harness/preload').exposeBridge(require('./channels.cjs').channels);
    contextBridge.exposeInMainWorld('block', () => ipcRenderer.sendSync('block'));`,
};
