import { format, resolveConfig } from 'prettier';
import { z } from 'zod';
import { inRoot } from './paths.js';
import { loadTable } from './routeTable.js';

export const REFERENCE_PATH = inRoot('docs/routes.md');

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
  const { allRoutes, optionNames, commonOptions, exampleLine, plainSchema, typeHint } = await loadTable();
  /** @param {(typeof allRoutes.routes)[number]} route */
  const shapeOf = ({ output, answers }) => {
    const shape = typeHint(plainSchema(output, 'input'));
    const name = answers === 'fields' ? 'Fields' : 'Data';
    return /^(?:unknown|Record)/.test(shape) ? '' : `\`\`\`ts\ntype ${name} = ${shape};\n\`\`\``;
  };
  const sections = allRoutes.routes.flatMap((route) => [
    `## \`${route.method} ${route.path}\``,
    `${route.summary} ${route.details}`,
    `Its [name](clients.md) is \`${route.name}\`.`,
    optionsTable(route.input, optionNames(route)),
    `\`\`\`sh\n${exampleLine(route, { port: 3010, needsToken: false })}\n\`\`\``,
    shapeOf(route),
  ]);
  const markdown = [
    '<!-- Written by `npm run docs` from the routes in src/testing/features. Edit it there. -->',
    '# Routes',
    "[Requests and replies](requests.md) has what all routes share. A route's own options go in the query or, for `POST`, in a JSON body. Below a command, `Data` is the shape of the reply's `data`, and `Fields` stand beside `ok` in its place. These options go in the query of any route:",
    optionsTable(commonOptions, Object.keys(commonOptions.shape)),
    ...sections,
  ].join('\n\n');
  return format(markdown, { ...(await resolveConfig(REFERENCE_PATH)), filepath: REFERENCE_PATH });
}
