import { app, ipcMain } from 'electron';
import { DEFAULT_BRIDGE_NAME } from '../../ipc/bridge.js';
import { Requests } from './requests/requests.js';
import { Dialogs } from '../features/dialogs/dialogs.js';
import { noteUncaught } from '../features/uncaught/setup.js';
import { Catalog } from '../features/channels/catalog.js';
import { degradationEvents, markDegraded, tryHook } from './degradation.js';
import { Discovery } from '../features/channels/discovery.js';
import { privateHandlerMap } from './electronInternals.js';
import { makeRoomForListeners } from './listeners.js';
import { LogBuffer } from '../features/logs/logBuffer.js';
import { captureMainLogs } from '../features/logs/mainLogs.js';
import { capturePageLogs } from '../features/logs/pageLogs.js';
import { Pages } from './pages/pages.js';
import { rememberPageSettings, rememberWindowSettings } from '../features/ui/windowSettings.js';
import { registerPreload } from './preload/registerPreload.js';
import { Redactor } from './secrets/redactor.js';
import type { Settings } from '../../shared/settings.js';
import { CallMatcher } from '../features/calls/callMatcher.js';
import { Faults } from '../features/faults/faults.js';
import type { IpcCall } from './ipc/ipcCall.js';
import { IpcTap } from './ipc/ipcTap.js';
import { Stats } from '../features/stats/stats.js';
import { Trace } from '../features/trace/trace.js';

/** On `web-contents-created`. */
const OWN_APP_LISTENERS = 4;

/** All that the harness knows of the app. Operations work on this, and it knows nothing of HTTP. */
export class Core {
  readonly startedAt = new Date();
  readonly redactor = new Redactor();
  readonly logs = new LogBuffer(this.redactor);
  readonly tap = new IpcTap();
  readonly stats = new Stats(this.tap, this.redactor);
  readonly trace = new Trace(this.tap);
  readonly faults = new Faults(this.tap);
  readonly requests = new Requests(this.tap);
  readonly arrivals = new CallMatcher(this.tap, this.requests);
  readonly dialogs = new Dialogs(this.requests, this.logs, this.redactor);

  readonly discovery = new Discovery(this.tap);
  readonly pages = new Pages(DEFAULT_BRIDGE_NAME, this.redactor);
  readonly catalog = new Catalog(this.pages, this.discovery);
  isObserving = false;

  private readonly noteSecrets = ({ channel, args }: IpcCall): void => this.redactor.noteCall(channel, args);

  configure({ channels, metadata, redact, bridge }: Settings): void {
    this.catalog.add(channels, metadata);
    this.redactor.add(redact ?? {});
    if (redact?.channels?.length) this.tap.off('started', this.noteSecrets).on('started', this.noteSecrets);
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
    this.logs.on('added', (entry) => this.requests.noteLog(entry));
    noteUncaught(this.requests, this.tap, this.redactor);
    tryHook('dialogs', () => this.dialogs.start());
    tryHook('window-settings', rememberWindowSettings);

    this.tap.start();
    this.pages.on('added', (page) => capturePageLogs(page, this.logs, this.redactor));
    this.pages.on('added', (page) => tryHook('page-dialogs', () => this.dialogs.watch(page)));
    this.pages.on('added', ({ contents }) => tryHook('window-settings', () => rememberPageSettings(contents)));
    this.pages.start();
    this.tap.on('fromPreload', (window, message) => {
      this.pages.get(window)?.preload.receive(message);
      if (message.kind === 'password') this.redactor.notePassword(String(message.value));
    });
    registerPreload();
  }
}
