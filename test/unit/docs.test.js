import { readdir, readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { REFERENCE_PATH, routeReference } from '../../scripts/lib/routeReference.js';

it('the route reference matches the table of routes (npm run docs rewrites it)', async () => {
  expect(await readFile(REFERENCE_PATH, 'utf8')).toBe(await routeReference());
});

it('the docs list every reason that the harness gives', async () => {
  const names = (await readdir(inRoot('src/testing'), { recursive: true })).filter((name) => name.endsWith('.ts'));
  const source = (await Promise.all(names.map((name) => readFile(inRoot('src/testing', name), 'utf8')))).join('\n');
  const reasons = Array.from(
    source.matchAll(/(?:reason: |invalid\(\s*|refusal\(\s*|unknownName\(\s*)'([a-z-]+)'/g),
    ([, reason]) => reason,
  );
  const page = await readFile(inRoot('docs/requests.md'), 'utf8');
  expect(reasons).toContain('no-handler');
  expect([...new Set(reasons)].filter((reason) => !page.includes(`\`${reason}\``))).toEqual([]);
});
