import { app, ipcMain } from 'electron';
import { DEFAULT_BRIDGE_NAME } from '../ipc/bridge.js';
import { Causes } from './causes/causes.js';
import { Dialogs } from './causes/dialogs.js';
import { noteUncaught } from './causes/uncaught.js';
import { Catalog } from './channels/catalog.js';
import { degradationEvents, markDegraded, tryHook } from './degradation.js';
import { Discovery } from './discovery/discovery.js';
import { privateHandlerMap } from './electronInternals.js';
import { makeRoomForListeners } from './listeners.js';
import { LogBuffer } from './logs/logBuffer.js';
import { captureMainLogs } from './logs/mainLogs.js';
import { capturePageLogs } from './logs/pageLogs.js';
import { Pages } from './pages/pages.js';
import { rememberPageSettings, rememberWindowSettings } from './pages/windowSettings.js';
import { registerPreload } from './preload/registerPreload.js';
import { Redactor } from './secrets/redactor.js';
import type { Settings } from './settings.js';
import { Arrivals } from './traffic/arrivals.js';
import { Faults } from './traffic/faults.js';
import type { IpcCall } from './traffic/ipcCall.js';
import { Recorder } from './traffic/recorder.js';
import { Stats } from './traffic/stats.js';
import { Trace } from './traffic/trace.js';

/** On `web-contents-created`. */
const OWN_APP_LISTENERS = 4;

/** All that the harness knows of the app. Operations work on this, and it knows nothing of HTTP. */
export class Harness {
  readonly startedAt = new Date();
  readonly redactor = new Redactor();
  readonly logs = new LogBuffer(this.redactor);
  readonly recorder = new Recorder();
  readonly stats = new Stats(this.recorder, this.redactor);
  readonly trace = new Trace(this.recorder);
  readonly faults = new Faults(this.recorder);
  readonly causes = new Causes(this.recorder);
  readonly arrivals = new Arrivals(this.recorder, this.causes);
  readonly dialogs = new Dialogs(this.causes, this.logs, this.redactor);

  readonly discovery = new Discovery(this.recorder);
  readonly pages = new Pages(DEFAULT_BRIDGE_NAME, this.redactor);
  readonly catalog = new Catalog(this.pages, this.discovery);
  isObserving = false;

  private readonly noteSecrets = ({ channel, args }: IpcCall): void => this.redactor.noteCall(channel, args);

  configure({ channels, metadata, redact, bridge }: Settings): void {
    this.catalog.add(channels, metadata);
    this.redactor.add(redact ?? {});
    if (redact?.channels?.length) this.recorder.off('started', this.noteSecrets).on('started', this.noteSecrets);
    if (bridge) this.pages.bridge = bridge;
    if (bridge || channels) this.pages.expectBridge();
  }

  /** `isFirst` says that none of the app's code has run yet. */
  observe(warn: (line: string) => void, isFirst: boolean): void {
    if (this.isObserving) return;
    this.isObserving = true;
    degradationEvents.on('lost', ({ feature, detail }) => warn(`Going on without "${feature}". ${detail}`));
    if (!isFirst && !privateHandlerMap(ipcMain)) markDegraded('earlier-handlers', 'ipcMain has no _invokeHandlers map');
    makeRoomForListeners(app, OWN_APP_LISTENERS);
    captureMainLogs(this.logs, this.redactor);
    this.logs.on('added', (entry) => this.causes.noteLog(entry));
    noteUncaught(this.causes, this.recorder, this.redactor);
    tryHook('dialogs', () => this.dialogs.start());
    tryHook('window-settings', rememberWindowSettings);

    this.recorder.start();
    this.pages.on('added', (page) => capturePageLogs(page, this.logs, this.redactor));
    this.pages.on('added', (page) => tryHook('page-dialogs', () => this.dialogs.watch(page)));
    this.pages.on('added', ({ contents }) => tryHook('window-settings', () => rememberPageSettings(contents)));
    this.pages.start();
    this.recorder.on('fromPreload', (window, message) => {
      this.pages.get(window)?.preload.receive(message);
      if (message.kind === 'password') this.redactor.notePassword(String(message.value));
    });
    registerPreload();
  }
}
