import { build, transform } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { buildUnlessFresh } from './buildCache.js';
import { buildDashboard } from './buildDashboard.js';
import { routeMethodsDeclaration } from './clientTypes.js';
import { inRoot, root } from './paths.js';
import { rendererScripts } from './rendererScripts.js';
import { loadTable } from './routeTable.js';

const manifest = JSON.parse(await readFile(inRoot('package.json'), 'utf8'));

const ENTRY_POINTS = ['ipc', 'preload', 'main', 'testing'];

/**
 * The constants that the source leaves for the build to fill in. Each is text: for an object, esbuild adds a call to
 * every module of a bundle.
 * @param {import('./routeTable.js').Table} table
 * @param {{ html: string, policy: string }} dashboard
 */
function buildConstants({ allRoutes, routeSpec, optionSpecs, commonOptions }, dashboard) {
  const common = optionSpecs(commonOptions);
  const routes = allRoutes.routes.map(routeSpec);
  const logOptions = [...(routes.find(({ name }) => name === 'logs')?.options ?? []), ...common];
  const texts = {
    ROUTE_TABLE_JSON: JSON.stringify({ routes, common }),
    LOG_OPTIONS_JSON: JSON.stringify(
      Object.fromEntries(logOptions.map(({ name, schema }) => [name, { ...schema, description: undefined }])),
    ),
    ROUTE_HEADS_JSON: JSON.stringify(allRoutes.routes.map(({ name, method, path }) => ({ name, method, path }))),
    DASHBOARD_HTML: dashboard.html,
    DASHBOARD_POLICY: dashboard.policy,
    PACKAGE_VERSION: manifest.version,
  };
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, JSON.stringify(text)]));
}

/**
 * The licences of the packages that are inside the bundles.
 * @param {import('esbuild').Metafile[]} metafiles
 */
async function licencesOf(metafiles) {
  const folders = metafiles
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const texts = [...new Set(folders)].sort().map(async (folder) => {
    const file = (await readdir(inRoot(folder))).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file.`);
    return `${folder.replace(/^.*node_modules\//, '')}\n\n${await readFile(inRoot(folder, file), 'utf8')}`;
  });
  return (await Promise.all(texts)).join('\n\n');
}

/**
 * One other character makes a file several times slower to read. esbuild leaves those in patterns and tagged templates.
 * @param {string} code
 */
const inAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * Splitting keeps the routes, and the zod that they import, from loading while the app starts. esbuild splits only ES
 * modules, so for CommonJS each part is converted afterwards.
 * @param {import('esbuild').BuildOptions} shared
 * @param {string} name
 */
async function buildEntryPoint(shared, name) {
  const index = `src/${name}/index.ts`;
  /** @satisfies {import('esbuild').BuildOptions} */
  const options = { ...shared, outdir: `dist/${name}`, format: 'esm', splitting: true };
  const { metafile } = await build({
    ...options,
    entryPoints: { index },
    outExtension: { '.js': '.mjs' },
    metafile: true,
  });

  const entryPoints = { index, ...(name === 'testing' && { attach: 'src/testing/attach/attach.ts' }) };
  const { outputFiles } = await build({ ...options, entryPoints, outExtension: { '.js': '.cjs' }, write: false });
  for (const { path, text } of outputFiles) {
    const isChunk = basename(path).startsWith('chunk-');
    const { code } = await transform(text, {
      format: 'cjs',
      platform: 'node',
      supported: { 'dynamic-import': false },
      ...(isChunk && { minifyWhitespace: true, lineLimit: 200 }),
    });
    // Chunks load as the app starts. Only our own files require one, so its hundreds of exports need no second copy.
    const lean = isChunk ? code.replace('__toCommonJS(stdin_exports)', 'stdin_exports') : code;
    await writeFile(path, `"use strict";\n${inAscii(lean)}`);
  }
  return metafile;
}

/**
 * Makes a file of `dist/testing` fit for the code cache, and returns its new path as a constant.
 * @param {string} name
 */
async function nameByContent(name) {
  const path = inRoot('dist/testing', `${name}.cjs`);
  const code = inAscii(await readFile(path, 'utf8'));
  const named = `./${name}-${createHash('sha256').update(code).digest('hex').slice(0, 8)}.cjs`;
  await Promise.all([writeFile(inRoot('dist/testing', named), code), rm(path)]);
  return JSON.stringify(named);
}

/**
 * What runs outside the app. It stands in `dist/testing`, so that one exclusion keeps it out of a release too.
 * @param {import('esbuild').BuildOptions} shared
 */
async function buildOutsiders(shared) {
  /** @satisfies {import('esbuild').BuildOptions} */
  const options = { ...shared, outdir: 'dist/testing', outExtension: { '.js': '.cjs' }, format: 'cjs', metafile: true };
  const client = { client: 'src/client/index.ts' };
  /** @type {import('esbuild').Plugin} The MCP SDK is large, and `run` should not have to read it. */
  const mcpApart = {
    name: 'mcp-apart',
    setup: ({ onResolve }) => onResolve({ filter: /\/mcp\/index\.js$/ }, () => ({ path: './mcp.cjs', external: true })),
  };
  const alone = {
    ...options,
    external: [],
    plugins: [mcpApart, rendererScripts],
    supported: { 'dynamic-import': false },
  };
  const commands = await build({ ...alone, entryPoints: { commands: 'src/cli/index.ts' } });
  const define = {
    ...shared.define,
    CLI_FILE: await nameByContent('commands'),
    ATTACH_FILE: await nameByContent('attach'),
  };
  const results = await Promise.all([
    commands,
    build({
      ...alone,
      entryPoints: { ...client, cli: 'src/cli/bin.ts', hook: 'src/testing/attach/hook.ts' },
      define,
    }),
    build({ ...options, entryPoints: { mcp: 'src/cli/mcp/index.ts' }, minify: true }),
    build({ ...options, entryPoints: client, outExtension: { '.js': '.mjs' }, format: 'esm' }),
  ]);
  return results.map(({ metafile }) => metafile);
}

export const buildPackage = () => buildUnlessFresh({ inputs: ['src'], output: 'dist' }, buildAll);

async function buildAll() {
  const [table, dashboard] = await Promise.all([loadTable(), buildDashboard()]);
  /** @satisfies {import('esbuild').BuildOptions} */
  const shared = {
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    target: 'node20',
    plugins: [rendererScripts],
    define: buildConstants(table, dashboard.page),
    // Any other package is bundled, so that an app gains no dependency for it.
    external: ['electron', ...Object.keys(manifest.dependencies)],
  };
  const metafiles = [dashboard.metafile];
  for (const name of ENTRY_POINTS) metafiles.push(await buildEntryPoint(shared, name));
  metafiles.push(...(await buildOutsiders(shared)));
  await writeFile(inRoot('dist/testing/LICENSES.txt'), await licencesOf(metafiles));

  const tsc = inRoot('node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', inRoot('tsconfig.build.json')], { stdio: 'inherit' });
  await writeFile(inRoot('dist/client/routeMethods.d.ts'), routeMethodsDeclaration(table));
  // One set of types, marked as CommonJS, serves both formats. Two would give an app two `Register` interfaces.
  await writeFile(inRoot('dist/package.json'), '{ "type": "commonjs", "sideEffects": false }\n');
}
