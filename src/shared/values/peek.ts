// Reads an app's object without running any of its code. It runs in pages too.

export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

export function descriptorOf(object: object | null, key: PropertyKey): PropertyDescriptor | undefined {
  if (!object) return undefined;
  return Object.getOwnPropertyDescriptor(object, key) ?? descriptorOf(Object.getPrototypeOf(object) as object, key);
}

/** Undefined for a getter. */
export const peek = (value: unknown, key: PropertyKey): unknown => descriptorOf(Object(value) as object, key)?.value;

/** As `peek`, without what the value inherits. */
export const peekOwn = (value: unknown, key: PropertyKey): unknown =>
  isObject(value) ? Object.getOwnPropertyDescriptor(value, key)?.value : undefined;
