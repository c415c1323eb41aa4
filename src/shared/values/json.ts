export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isTaggedUndefined(value: unknown): boolean {
  return isJsonObject(value) && value.$js === 'undefined';
}

/** Assigning to `__proto__` would set the prototype and lose the key. */
export function setOwn<Value>(target: Record<string, Value>, key: string, value: Value): void {
  if (key !== '__proto__') target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A value is too large or too deep. The message completes a sentence such as "The result is …". */
export class LimitError extends Error {}

/** The start of `text`, saying how much is missing. */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const head = text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '');
  return `${head}…[cut ${text.length - head.length} chars]`;
}
