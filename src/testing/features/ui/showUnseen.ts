import type { BaseWindow } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { Deadline } from '../../../shared/deadline.js';
import { wrapEmit } from '../../core/listeners.js';
import { shapeOf } from './windowSettings.js';

const ONE_PIXEL = [{ x: 0, y: 0, width: 1, height: 1 }];
const VISIBILITY = new Set<unknown>(['show', 'hide', 'restore', 'minimize']);
const GEOMETRY = new Set<unknown>(['move', 'moved', 'resize', 'resized']);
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
  const endHush = hushEvents(window);
  const reveal = conceal(process.platform, window);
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
    if (!window.isDestroyed()) reveal();
    endHush(() => reportsLate(process.platform) && (wasMinimized ? window.isMinimized() : !window.isVisible()));
  };
}

/** macOS has no shapes. The result undoes it. */
function conceal(platform: NodeJS.Platform, window: BaseWindow): () => void {
  const [shape, opacity] = [shapeOf(window), window.getOpacity()];
  if (platform === 'darwin') window.setOpacity(0);
  else window.setShape(ONE_PIXEL);
  return () => (platform === 'darwin' ? window.setOpacity(opacity) : window.setShape(shape));
}

/** On macOS `show` and `hide` come from the system's notice of what covers what, at no set time. */
const reportsLate = (platform: NodeJS.Platform): boolean => platform === 'darwin';

/** The display may report the showing only after the hiding. No event tells of that, and the page would stay visible. */
function hideAgain(window: BaseWindow): void {
  if (window.isDestroyed() || window.isVisible() || window.isMinimized()) return;
  const endHush = hushEvents(window);
  window.hide();
  endHush();
}

interface Hush {
  holders: number;
  /** While this holds after the last holder has gone, word of showing or hiding is still of the harness's doing. */
  isStillAway?: () => boolean;
}

const hushes = new WeakMap<BaseWindow, Hush>();

function hushEvents(window: BaseWindow): (isStillAway?: () => boolean) => void {
  const hush = hushes.get(window) ?? startHushing(window);
  hush.holders++;
  return (isStillAway = hush.isStillAway) => {
    hush.holders--;
    hush.isStillAway = isStillAway;
  };
}

function startHushing(window: BaseWindow): Hush {
  const hush: Hush = { holders: 0 };
  hushes.set(window, hush);
  wrapEmit(window, (name, _args, emit) => {
    if (!VISIBILITY.has(name)) return (hush.holders === 0 || !GEOMETRY.has(name)) && emit();
    if (hush.holders > 0 || (!window.isDestroyed() && hush.isStillAway?.())) return false;
    hush.isStillAway = undefined;
    return emit();
  });
  return hush;
}
