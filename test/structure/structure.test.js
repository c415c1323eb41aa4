import { execFile } from 'node:child_process';
import { appendFile, cp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { inRoot } from '../../scripts/lib/paths.js';
import { tempFolder, writeFiles } from '../support/appFolder.js';
import { snippet } from '../support/docs.js';

/** A copy of the project to break. */
async function copyProject() {
  const folder = await tempFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const parts = ['src', 'scripts', 'package.json', 'tsconfig.json', '.dependency-cruiser.cjs'];
  for (const part of parts) await cp(inRoot(part), join(folder, part), { recursive: true });
  await symlink(inRoot('node_modules'), join(folder, 'node_modules'), 'junction');
  const path = (name) => join(folder, name);
  return {
    path,
    edit: async (name, change) => writeFile(path(name), change(await readFile(path(name), 'utf8'))),
    /** What it prints, whether it fails or not. */
    node: (...args) =>
      promisify(execFile)(process.execPath, args, { cwd: folder }).then(
        ({ stdout }) => stdout,
        ({ stdout, stderr }) => stdout + stderr,
      ),
  };
}

const PRINT_ROUTES = `
  const { allRoutes } = await (await import('./scripts/lib/routeTable.js')).loadTable();
  console.log(allRoutes.routes.map(({ path }) => path).join('\\n'));`;

it('a feature comes and goes with its folder and its lines in the two lists, and a reply must fit its schema', async () => {
  const { path, edit, node } = await copyProject();
  const routes = async () => (await node('--input-type=module', '-e', PRINT_ROUTES)).trim().split('\n');

  // The example of docs/architecture.md.
  for (const name of ['setup', 'routes'].map((file) => `src/testing/features/slowest/${file}.ts`))
    await writeFiles(path('.'), { [name]: snippet(`// ${name}`) });
  for (const [list, name, file] of [
    ['allFeatures', 'slowestFeature', 'setup'],
    ['allRoutes', 'slowestRoutes', 'routes'],
  ]) {
    const line = `import { ${name} } from './features/slowest/${file}.js';\n`;
    await edit(`src/testing/${list}.ts`, (text) => line + text.replace(/^]/m, `${name},\n]`));
  }
  let before = await routes();
  expect(before).toContain('/ipc/slowest');

  for (const [feature, own] of Object.entries({
    faults: /^\/ipc\/faults/,
    scopes: /scopes/,
    debug: /logpoints/,
    // It has no route of its own, and needs the next one.
    effects: undefined,
    ui: /\/ui\b/,
  })) {
    await rm(path(`src/testing/features/${feature}`), { recursive: true });
    const line = new RegExp(`^.*\\b${feature}(?:Feature|Routes)\\b.*\\n`, 'gm');
    for (const list of ['allFeatures', 'allRoutes'])
      await edit(`src/testing/${list}.ts`, (text) => text.replace(line, ''));
    const after = await routes();
    expect([after, after.length < before.length]).toEqual([before.filter((route) => !own?.test(route)), Boolean(own)]);
    before = after;
  }

  // One run of tsc serves all of this, so the wrong reply is to be its only error.
  await edit('src/testing/features/overview/routes.ts', (text) =>
    text.replace('port: address.port', 'port: process.title'),
  );
  const errors = (await node('node_modules/typescript/bin/tsc')).match(/^\S+(?=\(\d+,\d+\): error)/gm);
  expect(errors).toEqual(['src/testing/features/overview/routes.ts']);
});

it('each import rule refuses what it is for, a type too', async () => {
  const { path, node } = await copyProject();
  const violations = {
    'imports-of-testing-core': ['testing/core/listeners', '../features/stats/histogram'],
    'features-only-from-the-two-lists': ['testing/http/router', '../features/stats/histogram'],
    'imports-of-testing-features-logs': ['testing/features/logs/backlog', '../stats/histogram'],
    'imports-of-client': ['client/types', '../testing/core/degradation'],
    'imports-of-cli': ['cli/usage', '../testing/core/degradation'],
    'imports-of-dashboard': ['dashboard/api', '../testing/core/degradation'],
    'imports-of-shared': ['shared/limits', '../testing/core/degradation'],
    'imports-of-main': ['main/registry', '../shared/clock'],
    'no-circle': ['shared/clock', './deadline'],
  };
  for (const [file, imported] of Object.values(violations))
    await appendFile(path(`src/${file}.ts`), `import type {} from '${imported}.js';\n`);
  const report = await node('node_modules/dependency-cruiser/bin/dependency-cruise.mjs', 'src');
  expect(Object.keys(violations).filter((rule) => !report.includes(`error ${rule}: `))).toEqual([]);
});

it('a build is skipped only while its inputs and its output hold what they did', async () => {
  const { path, edit, node } = await copyProject();
  await rm(path('node_modules'));
  const builds = async () =>
    'built\n' ===
    (await node(
      '--input-type=module',
      '-e',
      `const { buildUnlessFresh } = await import('./scripts/lib/buildCache.js');
       const { writeFileSync } = await import('node:fs');
       await buildUnlessFresh({ inputs: ['src'], output: 'out' }, async () => (writeFileSync('out', ''), console.log('built')));`,
    ));
  expect([await builds(), await builds()]).toEqual([true, false]);
  await edit('src/shared/clock.ts', (text) => text);
  expect(await builds()).toBe(false);
  for (const name of ['src/shared/clock.ts', 'scripts/build.js', 'out']) {
    await edit(name, (text) => `${text}\n`);
    expect([name, await builds(), await builds()]).toEqual([name, true, false]);
  }
});
