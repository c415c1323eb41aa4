// What an app sets on a window, and Electron has no getter for.
import { BaseWindow, type Menu, type Rectangle } from 'electron';

const shapes = new WeakMap<BaseWindow, Rectangle[]>();
const menus = new WeakMap<BaseWindow, Menu | null>();

export function rememberWindowSettings(): void {
  const remember = <Value>(method: keyof BaseWindow, values: WeakMap<BaseWindow, Value>): void => {
    const set = BaseWindow.prototype[method] as (this: BaseWindow, ...args: unknown[]) => unknown;
    Object.assign(BaseWindow.prototype, {
      [method](this: BaseWindow, ...args: unknown[]) {
        const result = set.apply(this, args);
        values.set(this, (args[0] ?? null) as Value);
        return result;
      },
    });
  };
  remember('setShape', shapes);
  // macOS has the application's menu alone.
  if (process.platform === 'darwin') return;
  remember('setMenu', menus);
  remember('removeMenu', menus);
}

export const shapeOf = (window: BaseWindow): Rectangle[] => shapes.get(window) ?? [];

/** Null if it was removed, and undefined if it was never set. */
export const ownMenuOf = (window: BaseWindow): Menu | null | undefined => menus.get(window);
