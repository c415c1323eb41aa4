// Electron's `toPNG` takes three times as long as this, all of it on the app's main thread.
import type { NativeImage } from 'electron';
import { promisify } from 'node:util';
import { constants, crc32, deflate } from 'node:zlib';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const EIGHT_BIT_RGB = [8, 2, 0, 0, 0];

/** Each as `0xAARRGGBB`. */
export function pixelsOf(image: NativeImage): Uint32Array {
  const { buffer, byteOffset, length } = image.toBitmap();
  return new Uint32Array(buffer, byteOffset, length / 4);
}

export async function toPng(image: NativeImage): Promise<Buffer> {
  const { width, height } = image.getSize();
  const pixels = pixelsOf(image);
  const length = (width * 3 + 1) * height;
  // Each pixel is written as four bytes, the last of which the next one overwrites.
  const rows = new DataView(new ArrayBuffer(length + 1));
  for (let from = 0, to = 0; from < pixels.length;) {
    // Each row begins with its filter, which is none.
    rows.setUint8(to++, 0);
    for (const end = from + width; from < end; from++, to += 3) {
      const argb = pixels[from] as number;
      if (argb >>> 24 !== 255) return image.toPNG();
      rows.setUint32(to, argb << 8);
    }
  }
  const data = await promisify(deflate)(new Uint8Array(rows.buffer, 0, length), {
    level: constants.Z_BEST_SPEED,
    chunkSize: 1 << 20,
  });
  const header = Buffer.from([...word(width), ...word(height), ...EIGHT_BIT_RGB]);
  return Buffer.concat([
    SIGNATURE,
    ...chunk('IHDR', header),
    ...chunk('IDAT', data),
    ...chunk('IEND', Buffer.alloc(0)),
  ]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, data: Buffer): Buffer[] {
  const body = Buffer.concat([Buffer.from(type), data]);
  return [word(data.length), body, word(crc32(body))];
}
