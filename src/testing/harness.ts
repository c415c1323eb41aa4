import { DEFAULT_BRIDGE_NAME } from '../ipc/bridge.js';
import { Catalog } from './channels/catalog.js';
import { LogBuffer } from './logs/logBuffer.js';
import { captureMainLogs } from './logs/mainLogs.js';
import { capturePageLogs } from './logs/pageLogs.js';
import { Pages } from './pages/pages.js';
import { Redactor } from './secrets/redactor.js';
import type { Settings } from './settings.js';
import { Arrivals } from './traffic/arrivals.js';
import { Recorder } from './traffic/recorder.js';
import { Stats } from './traffic/stats.js';

/** All that the harness knows of the app. Operations work on this, and it knows nothing of HTTP. */
export class Harness {
  readonly startedAt = new Date();
  readonly redactor = new Redactor();
  readonly logs = new LogBuffer(this.redactor);
  readonly recorder = new Recorder();
  readonly stats = new Stats(this.recorder, this.redactor);
  readonly arrivals = new Arrivals(this.recorder);
  readonly pages = new Pages(DEFAULT_BRIDGE_NAME, this.redactor);
  readonly catalog = new Catalog(this.pages);
  private isObserving = false;

  configure({ channels, metadata, redact, bridge }: Settings): void {
    this.catalog.add(channels, metadata);
    this.redactor.add(redact ?? {});
    if (bridge) this.pages.bridge = bridge;
  }

  observe(): void {
    if (this.isObserving) return;
    this.isObserving = true;
    captureMainLogs(this.logs, this.redactor);
    this.recorder.on('started', ({ channel, args }) => this.redactor.noteCall(channel, args));
    this.recorder.start();
    this.pages.on('added', (page) => capturePageLogs(page, this.logs, this.redactor));
    this.pages.start();
  }
}
