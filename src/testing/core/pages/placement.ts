import type { BaseWindow, Point, Rectangle, View, WebContents, WebContentsView } from 'electron';
import { BrowserWindow } from 'electron';

export type PageType = 'window' | 'view' | 'webview';

/** The native window that holds a page. For a view or a webview that is the window around it. */
export function ownerOf(contents: WebContents): BaseWindow | undefined {
  const owner = BrowserWindow.fromWebContents(contents);
  return owner && !owner.isDestroyed() ? owner : undefined;
}

export function typeOf(contents: WebContents): PageType {
  if (contents.getType() === 'webview') return 'webview';
  // `getType()` says "window" for a WebContentsView too.
  return (ownerOf(contents) as BrowserWindow | undefined)?.webContents === contents ? 'window' : 'view';
}

export function isVisible(contents: WebContents): boolean {
  const owner = ownerOf(contents);
  if (!owner?.isVisible()) return false;
  if (contents.getType() !== 'window' || typeOf(contents) === 'window') return true;
  return shows(owner.contentView, contents);
}

function shows(view: View, contents: WebContents): boolean {
  if (!view.getVisible()) return false;
  return (view as WebContentsView).webContents === contents || view.children.some((child) => shows(child, contents));
}

export interface PlacedView {
  contents: WebContents;
  /** Undefined for the window's own page. */
  view?: View;
  /** Within the window's content. */
  bounds: Rectangle;
  /** The part that the views around it leave, unless it is hidden. */
  shown?: Rectangle;
}

/** The pages of a window other than its webviews, from the bottom to the top. */
export function viewsIn(window: BaseWindow): PlacedView[] {
  const own = (window as Partial<BrowserWindow>).webContents;
  const [width = 0, height = 0] = window.getContentSize();
  const whole = { x: 0, y: 0, width, height };
  const placed = (view: View, bounds: Rectangle, room: Rectangle | undefined): PlacedView[] => {
    const { webContents: contents } = view as Partial<WebContentsView>;
    const shown = room && view.getVisible() ? overlap(bounds, room) : undefined;
    return [
      ...(contents && contents !== own ? [{ contents, view, bounds, shown }] : []),
      ...view.children.flatMap((child) => placed(child, moved(child.getBounds(), bounds), shown)),
    ];
  };
  const all = [
    ...(own ? [{ contents: own, bounds: whole, shown: whole }] : []),
    ...placed(window.contentView, whole, whole),
  ];
  return all.filter(({ contents }) => !contents.isDestroyed());
}

export function overlap(one: Rectangle, other: Rectangle): Rectangle | undefined {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

const moved = (box: Rectangle, by: Point): Rectangle => ({ ...box, x: box.x + by.x, y: box.y + by.y });

/** On the screen. Only the page around a webview knows where that is. */
export function boundsOf(contents: WebContents): Rectangle | undefined {
  const owner = ownerOf(contents);
  if (!owner || typeOf(contents) === 'window') return owner?.getBounds();
  const view = viewsIn(owner).find((each) => each.contents === contents);
  return view && moved(view.bounds, owner.getContentBounds());
}
