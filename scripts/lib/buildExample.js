import { build } from 'esbuild';
import { rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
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
export async function buildExample({ release }) {
  const outdir = inRoot('example', release ? 'dist-release' : 'dist');
  await rm(outdir, { recursive: true, force: true });
  const shared = { absWorkingDir: inRoot('example/src'), outdir, bundle: true, plugins: [publicImports] };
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
