import { app, BaseWindow, dialog, type MessageBoxOptions } from 'electron';
import { AsyncResource } from 'node:async_hooks';
import { writeSync } from 'node:fs';
import QuickLRU from 'quick-lru';
import { MAX_MESSAGE_LENGTH } from '../../../shared/logBuffer.js';
import { orUndefined } from '../../../shared/orUndefined.js';
import { clip } from '../../../shared/values/json.js';
import { defineHook } from '../../core/degradation.js';
import { UNCAUGHT_ERROR_TITLE, uncaughtErrorOpensDialog } from '../../core/electronInternals.js';
import type { GatewayLine } from '../../core/gatewayLine.js';
import { makeRoomForListeners } from '../../core/listeners.js';
import { unheard } from '../logs/output/outputTap.js';

export const ERROR_BOX = defineHook(
  'error-box',
  "Electron's box for an uncaught error blocks the main process.",
  'Give the app an uncaughtException listener.',
);

const MAX_REMEMBERED = 50;
/** A box has no scroll bar, and its button must stay on the screen. */
const MAX_DETAIL_LENGTH = 1500;

/** Shows a person the uncaught errors of main. One that repeats, as in an interval, is shown once. */
export class ErrorDisplay {
  private readonly printed = new QuickLRU<string, true>({ maxSize: MAX_REMEMBERED });
  private readonly boxed = new QuickLRU<string, true>({ maxSize: MAX_REMEMBERED });
  private isBoxOpen = false;

  constructor(private readonly gateway: GatewayLine) {}

  /** Not through the console, which would log it a second time, nor a stream, whose failure would be uncaught too. */
  print(text: string): void {
    const line = `${clip(text, MAX_MESSAGE_LENGTH)}\n`;
    if (this.printed.has(line)) return;
    this.printed.set(line, true);
    this.gateway.notePrinted(line);
    orUndefined(() => unheard(() => writeSync(2, line)));
  }

  /** The dialogs feature wraps this in its turn, and so still answers the box of an error that a request has caused. */
  replaceErrorBox(): void {
    const { showErrorBox } = dialog;
    // Outside any request's context: this box holds none of them up.
    const showBox = AsyncResource.bind((detail: string) => this.showBox(detail).catch(() => {}));
    dialog.showErrorBox = (...args) => {
      if (args[0] !== UNCAUGHT_ERROR_TITLE || !uncaughtErrorOpensDialog()) return showErrorBox.apply(dialog, args);
      void showBox(clip(args[1], MAX_DETAIL_LENGTH));
    };
  }

  private async showBox(detail: string): Promise<void> {
    if (this.isBoxOpen || this.boxed.has(detail)) return;
    // With no window even `showMessageBox` blocks, on macOS and in newer versions on Linux.
    const window = BaseWindow.getFocusedWindow() ?? BaseWindow.getAllWindows().find((each) => each.isVisible());
    if (!window) return;
    this.boxed.set(detail, true);
    this.isBoxOpen = true;
    const closer = new AbortController();
    const close = (): void => closer.abort();
    makeRoomForListeners(app, 1);
    app.once('before-quit', close);
    const options: MessageBoxOptions = { type: 'error', message: UNCAUGHT_ERROR_TITLE, detail, signal: closer.signal };
    try {
      // On macOS only a sheet does not block. Elsewhere a parent would be disabled.
      await (process.platform === 'darwin' ? dialog.showMessageBox(window, options) : dialog.showMessageBox(options));
    } finally {
      this.isBoxOpen = false;
      app.off('before-quit', close);
      makeRoomForListeners(app, -1);
    }
  }
}
