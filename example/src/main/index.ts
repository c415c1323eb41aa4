import { app, BrowserWindow } from 'electron';
import type { Channel } from 'electron-dev-harness/ipc';
import { registerStateSource } from 'electron-dev-harness/main';
import { join } from 'node:path';
import { channels } from '../channelDefinitions';
import { metadata } from '../channelMetadata';
import { Coordinator } from './coordinator';
import { registerHandlers } from './handlers';
import { log } from './log';
import { Store } from './store';

/** Set by the bundler. In a release it is false, and the harness is dropped from the bundle. */
declare const DEV_HARNESS: boolean;

function push(channel: Channel<'receive'>, payload: unknown): void {
  for (const window of BrowserWindow.getAllWindows()) window.webContents.send(channel, payload);
}

async function openWindow(): Promise<void> {
  const window = new BrowserWindow({
    width: 1000,
    height: 660,
    minWidth: 560,
    minHeight: 360,
    backgroundColor: '#11141b',
    autoHideMenuBar: true,
    webPreferences: { preload: join(__dirname, 'preload.js'), contextIsolation: true, sandbox: true },
  });
  await window.loadFile(join(__dirname, 'index.html'));
}

async function start(): Promise<void> {
  const store = new Store().on('changed', (state) => push('store:changed', state));
  const coordinator = new Coordinator(store).on('output', (output) => push('terminal:output', output));
  registerHandlers(store, coordinator);
  registerStateSource('store', () => store.state);
  registerStateSource('coordinator', () => coordinator.snapshot());
  app.on('window-all-closed', () => app.quit());
  app.on('will-quit', () => coordinator.closeAll());

  // Before anything is awaited. On Electron 36, a program that starts just after `ready` can keep a window from loading.
  coordinator.create();

  if (DEV_HARNESS && !app.isPackaged) {
    const { startTestingServer } = await import('electron-dev-harness/testing');
    await startTestingServer({ channels, metadata });
  }

  await app.whenReady();
  await openWindow();
  log.info({ version: app.getVersion() }, 'window opened');
}

start().catch((error: unknown) => log.error({ err: error }, 'start-up failed'));
