// A page may replace the built-ins that the harness's runtime uses. So the preload sets copies aside before it can.

export const BUILT_INS_KEY = 'electron-dev-harness.built-ins';
export const BUILT_IN_NAMES = [
  'JSON',
  'Reflect',
  'Math',
  'Object',
  'Array',
  'Number',
  'String',
  'Date',
  'ArrayBuffer',
  'WeakMap',
  'Map',
  'Set',
];

/** It is sent to the page's world as text, so it can use nothing from around it. */
export function setAside(key: string, names: string[]): void {
  const copies = names.map((name) => {
    const original = Reflect.get(globalThis, name) as object;
    // A bound constructor makes, and recognises, the same instances.
    const copy = typeof original === 'function' ? (original.bind(undefined) as object) : {};
    return [name, Object.defineProperties(copy, Object.getOwnPropertyDescriptors(original))];
  });
  Object.defineProperty(globalThis, Symbol.for(key), { value: Object.fromEntries(copies), configurable: true });
}
