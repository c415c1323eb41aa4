// Runs in pages too, where there is no Buffer.

export const BINARY_TAGS = [
  'ArrayBuffer',
  'DataView',
  'Int8Array',
  'Uint8Array',
  'Uint8ClampedArray',
  'Int16Array',
  'Uint16Array',
  'Int32Array',
  'Uint32Array',
  'Float16Array',
  'Float32Array',
  'Float64Array',
  'BigInt64Array',
  'BigUint64Array',
];

const CHARS_PER_CALL = 8192;

export function toBase64(binary: ArrayBuffer | ArrayBufferView): string {
  const bytes = ArrayBuffer.isView(binary)
    ? new Uint8Array(binary.buffer, binary.byteOffset, binary.byteLength)
    : new Uint8Array(binary);
  let text = '';
  for (let start = 0; start < bytes.length; start += CHARS_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + CHARS_PER_CALL));
  }
  return btoa(text);
}

export function fromBase64(tag: string, base64: string): ArrayBuffer | ArrayBufferView {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  if (tag === 'ArrayBuffer') return bytes.buffer;
  const View = Reflect.get(globalThis, tag) as new (buffer: ArrayBuffer) => ArrayBufferView;
  return new View(bytes.buffer);
}
