// Electron's picture of a page leaves out the views around it and on it.
import { nativeImage, type NativeImage, type Point, type Size } from 'electron';
import { pixelsOf } from './png.js';

const OPAQUE = 0xff000000;

/** `background` ends in `RRGGBB`, and the pictures go from the bottom to the top. */
export function compose(size: Size, background: string, pictures: { image: NativeImage; at: Point }[]): NativeImage {
  const pixels = new Uint32Array(size.width * size.height).fill(OPAQUE + parseInt(background.slice(-6), 16));
  for (const { image, at } of pictures) {
    const [added, { width, height }] = [pixelsOf(image), image.getSize()];
    const [left, right] = [Math.max(0, -at.x), Math.min(width, size.width - at.x)];
    for (let row = Math.max(0, -at.y); row < Math.min(height, size.height - at.y); row++) {
      const shift = (row + at.y) * size.width + at.x - row * width;
      for (let from = row * width + left; from < row * width + right; from++) {
        const top = added[from] as number;
        pixels[from + shift] = top >>> 24 === 255 ? top : blend(top, pixels[from + shift] as number);
      }
    }
  }
  return nativeImage.createFromBitmap(Buffer.from(pixels.buffer), size);
}

/** The colours are premultiplied. */
function blend(top: number, below: number): number {
  const showsThrough = 1 - (top >>> 24) / 255;
  const part = (shift: number): number => (((below >> shift) & 255) * showsThrough) << shift;
  return OPAQUE + (top & 0xffffff) + part(16) + part(8) + part(0);
}
