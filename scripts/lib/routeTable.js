import { build } from 'esbuild';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { root } from './paths.js';
import { rendererScripts } from './rendererScripts.js';

/**
 * @typedef {typeof import('../../src/testing/allRoutes.js')
 *   & typeof import('../../src/testing/core/routing/route.js')
 *   & typeof import('../../src/testing/core/routing/inputs.js')
 *   & typeof import('../../src/testing/core/routing/routeSpec.js')
 *   & typeof import('../../src/testing/core/routing/schemaHints.js')
 *   & typeof import('../../src/shared/routeSpec.js')} Table
 */

const MODULES = [
  'testing/allRoutes',
  ...['route', 'inputs', 'routeSpec', 'schemaHints'].map((name) => `testing/core/routing/${name}`),
  'shared/routeSpec',
];

/**
 * Loads the table of routes in plain Node. Only their handlers use Electron, and none is called.
 * @returns {Promise<Table>}
 */
export async function loadTable() {
  const contents = MODULES.map((path) => `export * from './src/${path}.ts';`).join('');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    platform: 'node',
    external: ['electron', 'zod'],
    plugins: [rendererScripts],
    write: false,
  });
  const module = { exports: /** @type {Table} */ ({}) };
  const require = createRequire(import.meta.url);
  const requireWithoutElectron = (/** @type {string} */ name) => (name === 'electron' ? {} : require(name));
  compileFunction(outputFiles[0]?.text ?? '', ['module', 'require'])(module, requireWithoutElectron);
  return module.exports;
}
