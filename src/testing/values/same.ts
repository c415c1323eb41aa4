import { isDeepStrictEqual } from 'node:util';

/** As `isDeepStrictEqual`, which is several times slower on plain data. `known` must hold no cycle. */
export function isSame(known: unknown, other: unknown): boolean {
  if (typeof known !== 'object' || typeof other !== 'object' || !known || !other) return Object.is(known, other);
  if (Array.isArray(known)) {
    return (
      Array.isArray(other) && known.length === other.length && known.every((item, index) => isSame(item, other[index]))
    );
  }
  if (Object.getPrototypeOf(known) !== Object.prototype || Object.getPrototypeOf(other) !== Object.prototype) {
    return isDeepStrictEqual(known, other);
  }
  const keys = Object.keys(known) as (keyof object)[];
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && isSame(known[key], other[key]))
  );
}
