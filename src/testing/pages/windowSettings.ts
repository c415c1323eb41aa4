// What an app sets on a window or a page, and Electron has no getter for.
import { BaseWindow, Menu, type Rectangle, type WebContents } from 'electron';

const shapes = new WeakMap<BaseWindow, Rectangle[]>();
let menus = new WeakMap<BaseWindow, Menu | null>();
const shortcutsIgnored = new WeakMap<WebContents, boolean>();
let isWatchingPages = false;

/** Tells `note` of each call that has succeeded. */
function after<Holder extends object, Value>(
  holder: Holder,
  method: keyof Holder & string,
  note: (target: Holder, value: Value) => unknown,
): void {
  const set = holder[method] as (this: Holder, ...args: unknown[]) => unknown;
  Object.assign(holder, {
    [method](this: Holder, ...args: unknown[]) {
      const result = set.apply(this, args);
      note(this, args[0] as Value);
      return result;
    },
  });
}

export function rememberWindowSettings(): void {
  const windows = BaseWindow.prototype;
  after(windows, 'setShape', (window, shape: Rectangle[]) => shapes.set(window, shape));
  after(windows, 'setMenu', (window, menu?: Menu | null) => menus.set(window, menu ?? null));
  after(windows, 'removeMenu', (window) => menus.set(window, null));
  // It replaces the menu of every window, and newer versions do that without calling `setMenu`.
  after(Menu, 'setApplicationMenu', () => (menus = new WeakMap()));
}

export function rememberPageSettings(anyPage: WebContents): void {
  if (isWatchingPages) return;
  isWatchingPages = true;
  after(Object.getPrototypeOf(anyPage) as WebContents, 'setIgnoreMenuShortcuts', (contents, isIgnored: unknown) =>
    shortcutsIgnored.set(contents, Boolean(isIgnored)),
  );
}

export const shapeOf = (window: BaseWindow): Rectangle[] => shapes.get(window) ?? [];

/** Null if it was removed, and undefined if it has the application's. macOS has that one alone. */
export const ownMenuOf = (platform: NodeJS.Platform, window: BaseWindow): Menu | null | undefined =>
  platform === 'darwin' ? undefined : menus.get(window);

/** A webview hands the keys that it leaves alone to the page around it, whose setting decides. */
export const ignoresMenuShortcuts = (contents: WebContents): boolean =>
  shortcutsIgnored.get(contents.hostWebContents ?? contents) ?? false;
