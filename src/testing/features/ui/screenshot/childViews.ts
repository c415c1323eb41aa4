// Electron's picture of a window's page leaves out the views that lie on it.
import { nativeImage, type NativeImage, type Point, type View, type WebContents, type WebContentsView } from 'electron';

export interface ChildView {
  contents: WebContents;
  origin: Point;
}

/** From the bottom to the top. */
export function viewsOn(view: View, { x, y }: Point = { x: 0, y: 0 }): ChildView[] {
  return view.children.flatMap((child) => {
    const bounds = child.getBounds();
    if (!child.getVisible() || bounds.width === 0 || bounds.height === 0) return [];
    const origin = { x: x + bounds.x, y: y + bounds.y };
    const { webContents: contents } = child as WebContentsView;
    return [...(contents && !contents.isDestroyed() ? [{ contents, origin }] : []), ...viewsOn(child, origin)];
  });
}

export function overlay(base: NativeImage, top: NativeImage, { x, y }: Point): NativeImage {
  const [size, { width, height }] = [base.getSize(), top.getSize()];
  const [pixels, added] = [base.toBitmap(), top.toBitmap()];
  for (let row = Math.max(0, -y); row < Math.min(height, size.height - y); row++) {
    for (let column = Math.max(0, -x); column < Math.min(width, size.width - x); column++) {
      const [from, to] = [(row * width + column) * 4, ((row + y) * size.width + column + x) * 4];
      // The colours are premultiplied.
      const showsThrough = 1 - (added[from + 3] as number) / 255;
      for (let byte = 0; byte < 4; byte++) {
        pixels[to + byte] = (added[from + byte] as number) + (pixels[to + byte] as number) * showsThrough;
      }
    }
  }
  return nativeImage.createFromBitmap(pixels, size);
}
