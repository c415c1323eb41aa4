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
  return viewsIn(owner).some((view) => view.contents === contents && view.isShown);
}

export interface PlacedView {
  contents: WebContents;
  /** Within the window's content. */
  bounds: Rectangle;
  isShown: boolean;
}

/** The pages of a window other than its webviews, from the bottom to the top. */
export function viewsIn(window: BaseWindow): PlacedView[] {
  const own = (window as Partial<BrowserWindow>).webContents;
  const [width = 0, height = 0] = window.getContentSize();
  const whole = { x: 0, y: 0, width, height };
  const placed = (view: View, bounds: Rectangle, isShown: boolean): PlacedView[] => {
    const { webContents: contents } = view as Partial<WebContentsView>;
    return [
      ...(contents && contents !== own ? [{ contents, bounds, isShown }] : []),
      ...view.children.flatMap((child) =>
        placed(child, moved(child.getBounds(), bounds), isShown && child.getVisible()),
      ),
    ];
  };
  const all = [
    ...(own ? [{ contents: own, bounds: whole, isShown: true }] : []),
    ...placed(window.contentView, whole, true),
  ];
  return all.filter(({ contents }) => !contents.isDestroyed());
}

const moved = (box: Rectangle, by: Point): Rectangle => ({ ...box, x: box.x + by.x, y: box.y + by.y });

/** On the screen. Only the page around a webview knows where that is. */
export function boundsOf(contents: WebContents): Rectangle | undefined {
  const owner = ownerOf(contents);
  if (!owner || typeOf(contents) === 'window') return owner?.getBounds();
  const view = viewsIn(owner).find((each) => each.contents === contents);
  return view && moved(view.bounds, owner.getContentBounds());
}
