import { types } from 'node:util';

const saysNo = (value: object, key: string): boolean => Object.getOwnPropertyDescriptor(value, key)?.value === false;

/** The one rule for whether a handler that has returned this has failed. */
export function isFailureValue(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || types.isProxy(value)) return false;
  return saysNo(value, 'ok') || saysNo(value, 'success') || types.isNativeError(value);
}
