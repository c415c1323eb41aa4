// Electron's picture of a page leaves out the views around it and on it.
import { nativeImage, type NativeImage, type Point, type Size } from 'electron';

/** `background` is `#RRGGBB`, and the pictures go from the bottom to the top. */
export function compose(size: Size, background: string, pictures: { image: NativeImage; at: Point }[]): NativeImage {
  const pixels = Buffer.alloc(
    size.width * size.height * 4,
    Buffer.from([...Buffer.from(background.slice(-6), 'hex').reverse(), 255]),
  );
  for (const {
    image,
    at: { x, y },
  } of pictures) {
    const [added, { width, height }] = [image.toBitmap(), image.getSize()];
    for (let row = Math.max(0, -y); row < Math.min(height, size.height - y); row++) {
      for (let column = Math.max(0, -x); column < Math.min(width, size.width - x); column++) {
        const from = (row * width + column) * 4;
        const to = ((row + y) * size.width + column + x) * 4;
        // The colours are premultiplied.
        const showsThrough = 1 - (added[from + 3] as number) / 255;
        for (let byte = 0; byte < 3; byte++)
          pixels[to + byte] = (added[from + byte] as number) + (pixels[to + byte] as number) * showsThrough;
      }
    }
  }
  return nativeImage.createFromBitmap(pixels, size);
}
