import fc from 'fast-check';

export const SEED = 3010;

const BREAKOUTS = [
  '"',
  "'",
  '`',
  '\\',
  '\n',
  '\r',
  '\0',
  '\u2028',
  '\uFEFF',
  '\uFFFF',
  '\ud800',
  '%',
  '/',
  '..',
  '${globalThis.pwned=1}',
  '");globalThis.pwned=1;("',
  "');globalThis.pwned=1;('",
  '</script>',
  '*/',
  '$&',
];

export const anyText = fc.string({
  unit: fc.oneof(fc.constantFrom(...BREAKOUTS), fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })),
  maxLength: 8,
});

/** Any value that structured cloning keeps. Electron's contextBridge drops an own `__proto__` key. */
export function clonable({ protoKey }) {
  const key = fc.oneof(
    anyText,
    fc.constantFrom('$js', 'value', 'constructor', 'toJSON', ...(protoKey ? ['__proto__'] : [])),
  );
  return fc.letrec((self) => ({
    value: fc.oneof(
      { depthSize: 'small', maxDepth: 4 },
      fc.oneof(
        fc.constantFrom(
          null,
          undefined,
          true,
          false,
          NaN,
          Infinity,
          -Infinity,
          -0,
          /a\/[b"]+/giu,
          Object(1),
          Object('a'),
          Object(2n),
        ),
        fc.double(),
        fc.bigInt(),
        fc.date(),
        anyText,
        fc.uint8Array(),
        fc.uint8Array().map(({ buffer }) => buffer),
        fc.uint8Array().map(({ buffer }) => new DataView(buffer)),
        fc.float64Array(),
        fc.bigInt64Array(),
        fc.int16Array({ minLength: 2 }).map((array) => array.subarray(1)),
      ),
      fc.array(self('value'), { maxLength: 4 }),
      fc.array(fc.tuple(key, self('value')), { maxLength: 4 }).map(Object.fromEntries),
      fc.array(fc.tuple(self('value'), self('value')), { maxLength: 3 }).map((entries) => new Map(entries)),
      fc.array(self('value'), { maxLength: 3 }).map((items) => new Set(items)),
    ),
  })).value;
}
