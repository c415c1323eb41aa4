/** @param {string | undefined} text */
const comment = (text) => (text ? `/** ${text.replaceAll('*/', '* /')} */` : '');

/**
 * The declaration of the client's methods.
 * @param {import('./routeTable.js').Table} table
 */
export function routeMethodsDeclaration(table) {
  const { allRoutes, commonOptions, routeSpec, optionSpecs, plainSchema, typeHint, shorthandOf } = table;
  /** @param {import('../../src/shared/routeSpec.js').OptionSpec[]} options */
  const objectOf = (options) => {
    const fields = options.map(({ name, required, schema }) => {
      // A list of one may be given bare.
      const bare = schema.items ? ` | ${typeHint(/** @type {typeof schema} */ (schema.items))}` : '';
      return `    ${comment(schema.description)}\n    ${name}${required ? '' : '?'}: ${typeHint(schema)}${bare};\n`;
    });
    return `{\n${fields.join('')}  }`;
  };

  const methods = allRoutes.routes.flatMap((route) => {
    const spec = routeSpec(route);
    const { name, summary, answers, parameter, takesArguments } = spec;
    // A method resolves to `data` alone, so it lacks the options that add something beside it.
    const besideOptions = route.additions?.flatMap(({ input = {}, beside }) => (beside ? Object.keys(input) : []));
    const options = spec.options.filter((option) => !besideOptions?.includes(option.name));
    const data = answers === 'image' ? 'Uint8Array' : typeHint(plainSchema(route.output, 'input'), Infinity);
    const [generic, result] = data === 'unknown' ? ['<Data = unknown>', 'Data'] : ['', data];
    const returns = answers === 'events' ? 'AsyncIterable<ServerEvent>' : `Promise<${result}>`;
    /** @param {typeof options} fields */
    const input = (fields) =>
      `options${fields.some(({ required }) => required) ? '' : '?'}: CommonOptions & ${objectOf(fields)}`;
    const shorthand = shorthandOf(spec);
    const isNumber = parameter && plainSchema(route.input.shape[parameter]).type === 'integer';
    const signatures = takesArguments
      ? [`${parameter}: string, ...args: unknown[]`]
      : [
          ...(shorthand
            ? [
                `${shorthand}: ${isNumber ? 'number' : 'string'}, ${input(options.filter((option) => option.name !== shorthand))}`,
              ]
            : []),
          ...(parameter ? [] : [input(options)]),
        ];
    return signatures.map(
      (signature) =>
        `  ${comment(summary)}\n  ${name}${answers === 'events' ? '' : generic}(${signature}): ${returns};`,
    );
  });

  return [
    `interface CommonOptions ${objectOf(optionSpecs(commonOptions, ['window', 'timeout']))}`,
    `interface ServerEvent { event: 'log' | 'ipc' | 'dropped'; data: Record<string, unknown> }`,
    `export interface RouteMethods {\n${methods.join('\n')}\n}`,
    'export {};\n',
  ].join('\n');
}
