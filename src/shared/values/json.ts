import { orUndefined } from '../orUndefined.js';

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

const CUT_MARK = /…\[cut (\d{1,12}) chars]$/;
const MAX_MARK_LENGTH = 25;

/** The start of `text`, saying how much is missing, also from an earlier cut. */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const [mark = '', cutEarlier = 0] = CUT_MARK.exec(text.slice(-MAX_MARK_LENGTH)) ?? [];
  const length = text.length - mark.length;
  const head = text.slice(0, Math.min(maxLength, length)).replace(/[\ud800-\udbff]$/, '');
  return `${head}…[cut ${length - head.length + Number(cutEarlier)} chars]`;
}

/** The value of a text that is a JSON object, list or string. Undefined for anything else. */
export const jsonIn = (text: unknown, parse: (json: string) => Json = JSON.parse): Json | undefined =>
  typeof text === 'string' && /^\s*[[{"]/.test(text) ? orUndefined(() => parse(text)) : undefined;

/** A whole number that `JSON.parse` would round, such as a 64-bit id, is tagged as a BigInt. */
export const parseExactly = (json: string): Json =>
  JSON.parse(json, /\d{16}/.test(json) ? keepLargeIntegers : undefined) as Json;

function keepLargeIntegers(_key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? { $js: 'BigInt', value: source } : value;
}

export const unlessEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.keys(value).length > 0 ? value : undefined;

/** For pages, where some old libraries give every array a `toJSON`. */
export function stringify(json: unknown): string {
  return JSON.stringify(json, 'toJSON' in Array.prototype ? asItIs : undefined);
}

function asItIs(this: Record<string, unknown>, key: string): unknown {
  return this[key];
}
