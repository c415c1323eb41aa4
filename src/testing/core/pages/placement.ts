import { BrowserWindow, type BaseWindow, type View, type WebContents, type WebContentsView } from 'electron';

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
