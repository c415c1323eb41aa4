import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { REFERENCE_PATH, routeReference } from '../../scripts/lib/routeReference.js';

const read = (path) => readFileSync(path, 'utf8');
const filesIn = (folder, end) =>
  readdirSync(inRoot(folder), { recursive: true })
    .filter((name) => name.endsWith(end))
    .map((name) => inRoot(folder, name));
const found = (text, pattern) => [...new Set(Array.from(text.matchAll(pattern), ([, group]) => group))];

const source = filesIn('src', '.ts').map(read).join('\n');

it('the route reference matches the table of routes (npm run docs rewrites it)', async () => {
  expect(read(REFERENCE_PATH)).toBe(await routeReference());
});

it('advice names only routes that the reference has', () => {
  const mentioned = found(source, /mention\('([^']+)'/g);
  expect(mentioned).toContain('GET /health');
  expect(mentioned.filter((route) => !read(REFERENCE_PATH).includes(`## \`${route}\``))).toEqual([]);
});

it('the docs list every reason that the harness gives', () => {
  const failures = 'invalid|refused|notFound|conflict|overLimit|failed|notReady|refusal|unknownName|appThrew';
  const reasons = found(source, new RegExp(`\\b(?:${failures})\\(\\s*'([a-z-]+)'`, 'g'));
  const page = read(inRoot('docs/requests.md'));
  expect(reasons).toEqual(expect.arrayContaining(['no-handler', 'timeout', 'web-page', 'stale-ref']));
  expect(reasons.filter((reason) => !page.includes(`\`${reason}\``))).toEqual([]);
});

it('every link among the docs leads to a page and a heading', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const isBroken = (page, link) => {
    const [name, anchor] = link.split('#');
    const target = name ? join(dirname(page), name) : page;
    return (
      !existsSync(target) ||
      (anchor &&
        !found(read(target), /^#+ (.*)/gm)
          .map(anchorOf)
          .includes(anchor))
    );
  };
  const links = [inRoot('README.md'), inRoot('CHANGELOG.md'), ...filesIn('docs', '.md')].flatMap((page) =>
    found(read(page), /\]\((?!https?:)([^)\s]+)\)/g).map((link) => [page, link]),
  );
  expect(links.length).toBeGreaterThan(50);
  expect(links.filter((link) => isBroken(...link))).toEqual([]);
});
