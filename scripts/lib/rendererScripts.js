import { build } from 'esbuild';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { inRoot, root } from './paths.js';

const RUNTIME = 'runtime.page.ts';

/** The page's runtime is the core's part and that of each feature which has one. */
const runtimeParts = () =>
  readdirSync(inRoot('src/testing/features'))
    .map((feature) => inRoot('src/testing/features', feature, RUNTIME))
    .filter(existsSync);

/**
 * @param {string} path
 * @param {Record<string, string> | undefined} define
 */
async function bundle(path, define) {
  const files = [path, ...(path.endsWith(RUNTIME) ? runtimeParts() : [])];
  const { outputFiles } = await build({
    stdin: { contents: files.map((file) => `import ${JSON.stringify(file)};`).join(''), resolveDir: root },
    format: path.endsWith('.preload.ts') ? 'cjs' : 'iife',
    platform: path.endsWith('.worker.ts') ? 'node' : 'browser',
    define,
    external: ['electron'],
    // The package says that it has no side effects, and these files are nothing else.
    ignoreAnnotations: true,
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles[0]?.text;
}

/**
 * Makes `import source from './x.page.js?bundle'` the text of that script, with all that it imports.
 * @type {import('esbuild').Plugin}
 */
export const rendererScripts = {
  name: 'renderer-scripts',
  setup({ onResolve, onLoad, initialOptions }) {
    onResolve({ filter: /\?bundle$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path.replace('.js?bundle', '.ts')),
      suffix: '?bundle',
    }));
    onLoad({ filter: /\.(?:page|preload|worker)\.ts$/ }, async ({ path, suffix }) =>
      suffix ? { contents: await bundle(path, initialOptions.define), loader: 'text' } : undefined,
    );
  },
};
