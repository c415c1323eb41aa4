// Electron's picture of a page leaves out the views around it and on it.
import { nativeImage, type NativeImage, type Point, type Rectangle, type Size } from 'electron';
import { overlap } from '../../../core/pages/placement.js';
import { pixelsOf } from './png.js';

const OPAQUE = 0xff000000;

interface Picture {
  image: NativeImage;
  at: Point;
  /** Only this part of the whole is its to paint. */
  shown: Rectangle;
}

/** `background` ends in `RRGGBB`, and the pictures go from the bottom to the top. */
export function compose({ width, height }: Size, background: string, pictures: Picture[]): NativeImage {
  const pixels = new Uint32Array(width * height).fill(OPAQUE + parseInt(background.slice(-6), 16));
  for (const { image, at, shown } of pictures) {
    const [added, size] = [pixelsOf(image), image.getSize()];
    const part = overlap({ x: at.x, y: at.y, ...size }, shown);
    if (!part) continue;
    const right = Math.min(part.x + part.width, width);
    for (let row = part.y; row < Math.min(part.y + part.height, height); row++) {
      const shift = (row - at.y) * size.width - at.x - row * width;
      for (let to = row * width + part.x; to < row * width + right; to++) {
        const top = added[to + shift] as number;
        pixels[to] = top >>> 24 === 255 ? top : blend(top, pixels[to] as number);
      }
    }
  }
  return nativeImage.createFromBitmap(Buffer.from(pixels.buffer), { width, height });
}

/** The colours are premultiplied. */
function blend(top: number, below: number): number {
  const showsThrough = 1 - (top >>> 24) / 255;
  const part = (shift: number): number => (((below >> shift) & 255) * showsThrough) << shift;
  return OPAQUE + (top & 0xffffff) + part(16) + part(8) + part(0);
}
