import { isDeepStrictEqual } from 'node:util';

/** As `isDeepStrictEqual`, which is several times slower on plain data. `known` must hold no cycle. */
export function isSame(known: unknown, other: unknown): boolean {
  if (typeof known !== 'object' || typeof other !== 'object' || !known || !other) return Object.is(known, other);
  if (Array.isArray(known)) {
    return (
      Array.isArray(other) && known.length === other.length && known.every((item, index) => isSame(item, other[index]))
    );
  }
  if (!isLiteral(known) || !isLiteral(other)) return isDeepStrictEqual(known, other);
  const keys = Object.keys(known) as (keyof object)[];
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && isSame(known[key], other[key]))
  );
}

/** Whether `known` is in `other`, as it is or with fields added, at most this many levels down. */
export function isWithin(known: unknown, other: unknown, levels: number): boolean {
  if (isSame(known, other)) return true;
  if (!Array.isArray(other) && !isLiteral(other)) return false;
  const fields = isLiteral(known) ? Object.entries(known) : [];
  if (fields.length > 0 && fields.every(([key, field]) => isSame(field, Reflect.get(other, key)))) return true;
  return levels > 0 && Object.values(other).some((field) => isWithin(known, field, levels - 1));
}

const isLiteral = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
