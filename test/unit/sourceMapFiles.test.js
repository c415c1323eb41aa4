import { encodedMap, TraceMap } from '@jridgewell/trace-mapping';
import { transformSync } from 'esbuild';
import { expect, it } from 'vitest';
import { originalPlace, parseMap } from '../../src/shared/sourceMapFiles.js';

const SOURCE = ['tea', 'milk', 'jam', 'rice']
  .map(
    (name) =>
      `/*! The ${name}. */\n\nexport function ${name}(count: number): number {\n  return Math.max(count, 1) * 3;\n}\n`,
  )
  .join('\n');

const same = (text) => text;
const withoutComments = (text) => text.replace(/^(?:\/\*.*)?\n/gm, '');

/** Where the map says that the last `return` is. `before` and `after` are plugins that give no map. */
function lineOfLastReturn({ before = same, after = same, text = SOURCE }) {
  const built = transformSync(before(SOURCE), { loader: 'ts', sourcemap: true, sourcefile: 'a.ts' });
  const [code, map] = [after(built.code), { ...JSON.parse(built.map), sourcesContent: [text] }];
  const line = code.split('\n').findLastIndex((each) => each.includes('return'));
  return originalPlace(parseMap(JSON.stringify(map), 'file:///app/a.js', '/app', code), line, 2)?.line;
}

it('follows a true map, whatever the line endings, and one that lacks the text', () => {
  const texts = [SOURCE, SOURCE.replaceAll('\n', '\r\n'), null];
  expect(texts.map((text) => lineOfLastReturn({ text }))).toEqual([22, 22, 22]);
});

it.each(['before', 'after'])('does not follow a map whose lines a plugin has moved %s the compiler', (when) => {
  expect(lineOfLastReturn({ [when]: withoutComments })).toBeUndefined();
});

it('takes a place just before the first segment of a line for that one, and none far before it', () => {
  const at = (column) => {
    const mappings = [[[40, 0, 8, 4]]];
    const map = JSON.stringify(encodedMap(new TraceMap({ version: 3, names: [], sources: ['a.svelte'], mappings })));
    return originalPlace(parseMap(map, 'file:///app/a.js', '/app'), 0, column)?.line;
  };
  expect([36, 2].map(at)).toEqual([9, undefined]);
});
