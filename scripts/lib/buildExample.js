import { build } from 'esbuild';
import { createRequire } from 'node:module';
import { buildUnlessFresh } from './buildCache.js';
import { inRoot } from './paths.js';

/** Resolves the package's name through its own `exports`, as it would from an app's node_modules. */
const publicImports = /** @satisfies {import('esbuild').Plugin} */ ({
  name: 'public-imports',
  setup(bundler) {
    const { resolve } = createRequire(import.meta.url);
    bundler.onResolve({ filter: /^electron-dev-harness\// }, ({ path }) => ({ path: resolve(path) }));
  },
});

/**
 * Bundles the example into `example/dist`, or for a release into `example/dist-release` without the harness.
 * @param {{ release: boolean }} options
 */
export function buildExample({ release }) {
  const output = release ? 'example/dist-release' : 'example/dist';
  const inputs = ['example/src', 'example/package.json', 'example/tsconfig.json', 'dist'];
  return buildUnlessFresh({ inputs, output }, () => bundle(inRoot(output), release));
}

/**
 * @param {string} outdir
 * @param {boolean} release
 */
async function bundle(outdir, release) {
  const shared = {
    absWorkingDir: inRoot('example/src'),
    outdir,
    bundle: true,
    sourcemap: !release,
    plugins: [publicImports],
  };
  await build({
    ...shared,
    entryPoints: { main: 'main/index.ts', preload: 'preload.ts' },
    platform: 'node',
    external: ['electron'],
    define: { DEV_HARNESS: String(!release) },
    minifySyntax: release,
  });
  await build({
    ...shared,
    entryPoints: { renderer: 'renderer/index.ts', index: 'renderer/index.html', style: 'renderer/style.css' },
    loader: { '.html': 'copy' },
  });
}
