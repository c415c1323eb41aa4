import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';

const PAGES = [
  'README.md',
  'docs/production.md',
  'docs/recipes.md',
  'docs/run.md',
  'docs/ui.md',
  'docs/clients.md',
  'docs/architecture.md',
];

const docs = (await Promise.all(PAGES.map((name) => readFile(inRoot(name), 'utf8')))).join('\n');

/** The one code block of the guides that holds this text. */
export function snippet(text) {
  const blocks = Array.from(docs.matchAll(/```\w+\n(.*?)```/gs), ([, code]) => code).filter((code) =>
    code.includes(text),
  );
  expect(blocks, text).toHaveLength(1);
  return blocks[0];
}
