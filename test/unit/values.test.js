import fc from 'fast-check';
import { isDeepStrictEqual } from 'node:util';
import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { decode, TagError } from '../../src/shared/values/decode.ts';
import { encode } from '../../src/shared/values/encode.ts';
import { LimitError } from '../../src/shared/values/json.ts';
import { decodeInPlace, encodeInPlace } from '../../src/shared/values/plain.ts';
import { isSame } from '../../src/shared/values/same.ts';
import { MIN_BUDGET, shrink } from '../../src/shared/values/shrink.ts';
import { anyText, clonable, SEED } from '../support/arbitraries.js';

const overTheWire = (json) => JSON.parse(JSON.stringify(json));
const nest = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, 0);

describe('tagging', () => {
  it('brings every clonable value back as it was', () => {
    // Node 20 does not count two invalid dates as equal, so those are compared by their tags below.
    const values = clonable({ protoKey: true }).filter(
      (value) => !JSON.stringify(encode(value)).includes('Invalid Date'),
    );
    fc.assert(
      fc.property(values, (value) => isDeepStrictEqual(decode(overTheWire(encode(value))), value)),
      { seed: SEED, numRuns: 3000 },
    );
    expect(decode(encode(new Date(NaN))).getTime()).toBeNaN();
  });

  it('gives the same by its short cuts as by the long way', () => {
    const values = fc.oneof(clonable({ protoKey: true }), fc.jsonValue());
    const wire = (json) => JSON.stringify(json);
    fc.assert(
      fc.property(values, (value) => wire(encodeInPlace(value)) === wire(encode(value))),
      { seed: SEED, numRuns: 3000 },
    );
    fc.assert(
      fc.property(values, (value) => wire(encode(decodeInPlace(overTheWire(encode(value))))) === wire(encode(value))),
      { seed: SEED, numRuns: 1000 },
    );
    fc.assert(
      fc.property(values, values, (a, b) => isSame(a, b) === isDeepStrictEqual(a, b) && isSame(a, a)),
      { seed: SEED, numRuns: 3000 },
    );
    for (const tooMuch of [nest(201, (inner) => [inner]), nest(100, (inner) => [inner, inner])]) {
      expect(() => encodeInPlace(tooMuch)).toThrow(LimitError);
    }
  });

  it('decodes any JSON, or refuses it with a TagError', () => {
    const tag = fc.constantFrom(
      'Map',
      'Set',
      'Date',
      'BigInt',
      'RegExp',
      'Object',
      'Error',
      'Boxed',
      'Int16Array',
      'NaN',
      'constructor',
      5,
    );
    fc.assert(
      fc.property(fc.record({ $js: tag, value: fc.jsonValue() }, { requiredKeys: ['$js'] }), (json) => {
        try {
          encode(decode(json));
          return true;
        } catch (error) {
          return error instanceof TagError;
        }
      }),
      { seed: SEED, numRuns: 2000 },
    );
  });

  it.each([
    [{ $js: 'Date', value: '01/02/2030' }, 'ISO date'],
    [{ $js: 'Date', value: '2030-02-30' }, 'ISO date'],
    [{ $js: 'BigInt', value: '' }, '"value":"123"'],
    [{ $js: 'BigInt', value: 5 }, 'expected a string'],
    [{ $js: 'Map', value: [[1]] }, 'pairs'],
    [{ $js: 'Set' }, '"value" is missing'],
    [{ $js: 'NaN', note: 'lost' }, '"note" does not belong'],
    [{ $js: 'Uint8Array', value: '***' }, 'malformed'],
    [{ $js: 'Int16Array', value: 'AA==' }, 'multiple of 2'],
    [{ $js: 'Cut', omitted: 1 }, 'not a $js tag that can be sent'],
  ])('refuses %j', (json, message) => {
    expect(() => decode(json)).toThrow(message);
  });

  it.each(['2030-01-31T12:00:00Z', '2030-01-31 12:00:00Z', '2030-01-31T13:00+01:00'])('reads the date %s', (value) => {
    expect(decode({ $js: 'Date', value })).toEqual(new Date(Date.UTC(2030, 0, 31, 12)));
  });

  it('keeps an error, its class and its cause', () => {
    const error = decode(
      overTheWire(encode(Object.assign(new TypeError('outer', { cause: new Error('inner') }), { code: 'E' }))),
    );
    expect(error).toBeInstanceOf(TypeError);
    expect([error.message, error.code, error.cause.message]).toEqual(['outer', 'E', 'inner']);
  });

  it.each([
    [Promise.resolve(), { $js: 'Instance', class: 'Promise' }],
    [Object.create({ a: 1, method() {} }), { $js: 'Instance', class: 'Object', value: { a: 1 } }],
    [runInNewContext('({ empty: {} })'), { empty: {} }],
    [new WeakMap(), { $js: 'Instance', class: 'WeakMap' }],
    [new (class Vault {})(), { $js: 'Instance', class: 'Vault' }],
    [new URLSearchParams('a=1'), { $js: 'Instance', class: 'URLSearchParams', value: [['a', '1']] }],
    [Object.assign(new (class Point {})(), { x: 1 }), { x: 1 }],
    [Object.assign([], { 1: 'a' }), [{ $js: 'undefined' }, 'a']],
    [{ toJSON: undefined }, { toJSON: { $js: 'undefined' } }],
    [
      Object.defineProperty({ fine: 1 }, 'bad', { enumerable: true, get: () => JSON.parse('') }),
      { fine: 1, bad: { $js: 'Unreadable', value: expect.any(String) } },
    ],
  ])('previews value %#', (value, json) => {
    expect(encode(value)).toEqual(json);
  });

  it('does not use up an iterator', () => {
    const iterator = [1, 2].values();
    encode(iterator);
    expect([...iterator]).toEqual([1, 2]);
  });

  it('tells a cycle from a shared reference', () => {
    const shared = { n: 1 };
    const root = { a: shared, b: [shared] };
    root.b.push(root.b);
    expect(encode(root)).toEqual({ a: { n: 1 }, b: [{ n: 1 }, { $js: 'Cycle', value: 'b' }] });
  });

  it.each([
    ['arrays', (inner) => [inner]],
    ['Maps', (inner) => new Map([[1, inner]])],
    ['objects with a $js key', (inner) => ({ $js: inner })],
  ])('takes %s 200 deep, and no deeper, in both directions', (_name, wrap) => {
    const deepest = encode(nest(200, wrap));
    expect(decode(deepest)).toEqual(nest(200, wrap));
    expect(() => encode(nest(201, wrap))).toThrow(LimitError);
    expect(() => decode([deepest])).toThrow(LimitError);
  });

  it('counts the depth of a shared part where it is used again', () => {
    const part = nest(150, (inner) => [inner]);
    expect(() => encode([part, Array.from({ length: 100 }).reduce((inner) => [inner], part)])).toThrow(LimitError);
  });

  it('refuses a dense graph without walking every path', () => {
    const nodes = Array.from({ length: 60 }, () => []);
    for (const node of nodes) node.push(...nodes);
    expect(() => encode(nodes)).toThrow(LimitError);
  });
});

describe('shrink', () => {
  it('keeps to the budget, and marks a value exactly when it cuts it', () => {
    const json = fc.oneof(
      fc.jsonValue({ depthSize: 'medium', stringUnit: 'binary' }),
      fc.array(fc.dictionary(anyText, fc.string({ size: 'large' }))),
    );
    fc.assert(
      fc.property(json, fc.integer({ min: MIN_BUDGET, max: 600 }), (value, budget) => {
        const [before, after] = [JSON.stringify(value), JSON.stringify(shrink(value, budget))];
        expect(Buffer.byteLength(after)).toBeLessThanOrEqual(budget);
        if (Buffer.byteLength(before) <= budget) expect(after).toBe(before);
        else expect(after).toMatch(/…\[cut \d+ chars]|"\$js":"Cut"|"\$cut":/);
      }),
      { seed: SEED, numRuns: 2000 },
    );
  });

  it('keeps small fields whole beside a large one', () => {
    expect(shrink({ text: 'x'.repeat(1000), id: 7, tags: ['a'] }, 120)).toEqual({
      text: expect.stringMatching(/^x+…\[cut \d+ chars]$/),
      id: 7,
      tags: ['a'],
    });
  });
});
