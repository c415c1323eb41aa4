import type { BaseWindow } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { Deadline } from '../deadline.js';
import { wrapEmit } from '../listeners.js';
import { shapeOf } from '../pages/windowSettings.js';

const ONE_PIXEL = [{ x: 0, y: 0, width: 1, height: 1 }];
const OWN_DOING = new Set<unknown>(['show', 'hide', 'restore', 'minimize', 'move', 'moved', 'resize', 'resized']);
/** A window manager does as it is asked a moment later. */
const MANAGER_MS = 300;
const HIDE_AGAIN_AFTER_MS = [50, MANAGER_MS, 2000];

/**
 * Shows a hidden or minimised window without the focus, cut down to one pixel, and keeps the events of that from the
 * app. The result puts it back.
 */
export function showUnseen(window: BaseWindow): (() => Promise<void>) | undefined {
  if (window.isDestroyed() || (window.isVisible() && !window.isMinimized())) return undefined;
  const wasMinimized = window.isMinimized();
  const [shape, opacity] = [shapeOf(window), window.getOpacity()];
  const endHush = hushEvents(window);
  if (process.platform === 'darwin') window.setOpacity(0);
  else window.setShape(ONE_PIXEL);
  window.showInactive();

  const until = async (isDone: () => boolean): Promise<void> => {
    for (const patience = new Deadline(MANAGER_MS); !patience.passed && !window.isDestroyed() && !isDone();)
      await delay(5);
  };
  return async () => {
    await until(() => !window.isMinimized());
    // With the focus, someone else has shown it meanwhile.
    if (!window.isDestroyed() && !window.isFocused()) {
      window[wasMinimized ? 'minimize' : 'hide']();
      await until(() => window.isMinimized() === wasMinimized);
      if (!wasMinimized) for (const ms of HIDE_AGAIN_AFTER_MS) setTimeout(hideAgain, ms, window).unref();
    }
    endHush();
    if (window.isDestroyed()) return;
    if (process.platform === 'darwin') window.setOpacity(opacity);
    else window.setShape(shape);
  };
}

/** The display may report the showing only after the hiding. No event tells of that, and the page would stay visible. */
function hideAgain(window: BaseWindow): void {
  if (window.isDestroyed() || window.isVisible() || window.isMinimized()) return;
  const endHush = hushEvents(window);
  window.hide();
  endHush();
}

function hushEvents(window: BaseWindow): () => void {
  const own = Object.getOwnPropertyDescriptor(window, 'emit');
  wrapEmit(window, (name, _args, emit) => !OWN_DOING.has(name) && emit());
  return () => void (own ? Object.defineProperty(window, 'emit', own) : Reflect.deleteProperty(window, 'emit'));
}
