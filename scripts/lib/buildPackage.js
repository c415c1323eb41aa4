import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { inRoot, root } from './paths.js';

const ENTRY_POINTS = ['ipc', 'preload', 'main', 'testing'];

/** The constants that the source leaves for the build to fill in. */
async function buildConstants() {
  const { outputFiles } = await build({
    entryPoints: [inRoot('src/testing/pages/runtime.page.ts')],
    bundle: true,
    minify: true,
    format: 'iife',
    write: false,
  });
  return { PAGE_RUNTIME_SOURCE: JSON.stringify(outputFiles[0]?.text) };
}

/** Each entry point becomes one file for `import` and one for `require`, so `dist/testing` can be left out whole. */
export async function buildPackage() {
  await rm(inRoot('dist'), { recursive: true, force: true });
  const define = await buildConstants();
  for (const format of /** @type {const} */ (['esm', 'cjs'])) {
    await build({
      absWorkingDir: root,
      entryPoints: ENTRY_POINTS.map((name) => `src/${name}/index.ts`),
      outdir: 'dist',
      outExtension: { '.js': format === 'esm' ? '.mjs' : '.cjs' },
      bundle: true,
      packages: 'external',
      platform: 'node',
      target: 'node22',
      format,
      define,
    });
  }

  const tsc = inRoot('node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', inRoot('tsconfig.build.json')], { stdio: 'inherit' });
  // One set of types, marked as CommonJS, serves both formats. Two would give an app two `Register` interfaces.
  await writeFile(inRoot('dist/package.json'), '{ "type": "commonjs", "sideEffects": false }\n');
}
