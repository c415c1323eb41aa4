// What an app sets on a window or a page, and Electron has no getter for.
import { BaseWindow, Menu, WebContentsView, type Rectangle, type View, type WebContents } from 'electron';
import { advice, mention } from '../../../shared/advice.js';
import { defineHook } from '../../core/degradation.js';
import { watchCalls } from '../../core/listeners.js';

export const WINDOW_SETTINGS = defineHook(
  'window-settings',
  "A window's own menu and shape, and whether it ignores shortcuts, cannot be known.",
  advice`Click the item with ${mention('POST /test/execute', { process: 'main' })}.`,
);

const shapes = new WeakMap<BaseWindow, Rectangle[]>();
let menus = new WeakMap<BaseWindow, Menu | null>();
const backgrounds = new WeakMap<View, unknown>();
const shortcutsIgnored = new WeakMap<WebContents, boolean>();

export function rememberWindowSettings(): void {
  const windows = BaseWindow.prototype;
  watchCalls(windows, 'setShape', { after: (window, [shape]) => shapes.set(window, shape as Rectangle[]) });
  watchCalls(windows, 'setMenu', { after: (window, [menu]) => menus.set(window, (menu ?? null) as Menu | null) });
  watchCalls(windows, 'removeMenu', { after: (window) => menus.set(window, null) });
  watchCalls(WebContentsView.prototype, 'setBackgroundColor', {
    after: (view, [colour]) => backgrounds.set(view, colour),
  });
  // It replaces the menu of every window, and newer versions do that without calling `setMenu`.
  watchCalls(Menu, 'setApplicationMenu', { after: () => (menus = new WeakMap()) });
}

export function rememberPageSettings(anyPage: WebContents): void {
  watchCalls(Object.getPrototypeOf(anyPage) as WebContents, 'setIgnoreMenuShortcuts', {
    after: (contents, [isIgnored]) => shortcutsIgnored.set(contents, Boolean(isIgnored)),
  });
}

/** A name, `#ARGB`, `#AARRGGBB`, or a function with an alpha below 1. */
const SEE_THROUGH = /^(?:transparent|#(?!f)[\da-f]{4}|#(?!ff)[\da-f]{8}|(?:rgb|hsl)a\(.*,\s*(?:0|0?\.\d+)\s*\))$/i;

/** A view is white unless the app says otherwise. */
export const isOpaque = (view: View): boolean => !SEE_THROUGH.test(String(backgrounds.get(view)).trim());

export const shapeOf = (window: BaseWindow): Rectangle[] => shapes.get(window) ?? [];

/** Null if it was removed, and undefined if it has the application's. macOS has that one alone. */
export const ownMenuOf = (platform: NodeJS.Platform, window: BaseWindow): Menu | null | undefined =>
  platform === 'darwin' ? undefined : menus.get(window);

/** A webview hands the keys that it leaves alone to the page around it, whose setting decides. */
export const ignoresMenuShortcuts = (contents: WebContents): boolean =>
  shortcutsIgnored.get(contents.hostWebContents ?? contents) ?? false;
