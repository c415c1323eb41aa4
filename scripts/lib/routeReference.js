import { build } from 'esbuild';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import { format, resolveConfig } from 'prettier';
import { z } from 'zod';
import { inRoot, root } from './paths.js';

export const REFERENCE_PATH = inRoot('docs/routes.md');

/**
 * @typedef {typeof import('../../src/testing/operations/index.js')
 *   & typeof import('../../src/testing/operations/operation.js')
 *   & typeof import('../../src/testing/operations/inputs.js')
 *   & typeof import('../../src/testing/operations/exampleLine.js')} Table
 */

/**
 * Loads the operations table in plain Node. Only their handlers use Electron, and none is called.
 * @returns {Promise<Table>}
 */
async function loadTable() {
  const contents = ['index', 'operation', 'inputs', 'exampleLine']
    .map((name) => `export * from './src/testing/operations/${name}.ts';`)
    .join('');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    platform: 'node',
    packages: 'external',
    write: false,
  });
  const module = { exports: /** @type {Table} */ ({}) };
  const require = createRequire(import.meta.url);
  const requireWithoutElectron = (/** @type {string} */ name) => (name === 'electron' ? {} : require(name));
  compileFunction(outputFiles[0]?.text ?? '', ['module', 'require'])(module, requireWithoutElectron);
  return module.exports;
}

/**
 * @param {z.ZodObject} input
 * @param {string[]} names
 */
function optionsTable(input, names) {
  const { properties = {} } = z.toJSONSchema(input, { unrepresentable: 'any' });
  const rows = names.map((name) => {
    const field = /** @type {z.core.JSONSchema.JSONSchema} */ (properties[name]);
    const values = field.enum?.map((word) => `\`${word}\``).join(', ') ?? field.type ?? 'JSON';
    const { data: fallback } = input.shape[name].safeParse(undefined);
    return `| \`${name}\` | ${values} | ${field.description}${fallback === undefined ? '' : ` The default is \`${fallback}\`.`} |`;
  });
  return rows.length > 0 ? ['| Option | Value | Meaning |', '|---|---|---|', ...rows].join('\n') : '';
}

export async function routeReference() {
  const { operations, optionNames, commonOptions, exampleLine } = await loadTable();
  const sections = operations.flatMap((operation) => [
    `## \`${operation.method} ${operation.path}\``,
    `${operation.summary} ${operation.details}`,
    optionsTable(operation.input, optionNames(operation)),
    `\`\`\`sh\n${exampleLine(operation, { port: 3010, needsToken: false })}\n\`\`\``,
  ]);
  const markdown = [
    '<!-- Written by `npm run docs` from src/testing/operations. Edit it there. -->',
    '# Routes',
    "[Requests and replies](requests.md) has what all routes share. A route's own options go in the query or, for `POST`, in a JSON body. These go in the query of any route:",
    optionsTable(commonOptions, Object.keys(commonOptions.shape)),
    ...sections,
  ].join('\n\n');
  return format(markdown, { ...(await resolveConfig(REFERENCE_PATH)), filepath: REFERENCE_PATH });
}
