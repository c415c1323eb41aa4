import { z } from 'zod';
import { curlLine, type Address } from '../../../shared/curl.js';
import type { JsonSchema, OptionSpec, RouteSpec } from '../../../shared/routeSpec.js';
import { optionNames, pathParts, type Route } from './route.js';

export function optionSpecs(input: z.ZodObject, names = Object.keys(input.shape)): OptionSpec[] {
  return names.map((name) => {
    const field = input.shape[name] as z.ZodType;
    const schema = plainSchema(field);
    if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
    // The links lead to pages of the docs.
    const description = schema.description && withoutLinks(schema.description);
    return { name, required: !field.safeParse(undefined).success, schema: { ...schema, description } };
  });
}

export function plainSchema(type: z.ZodType, io: 'input' | 'output' = 'output'): JsonSchema {
  const schema = z.toJSONSchema(type, { unrepresentable: 'any', io });
  delete schema.$schema;
  return schema;
}

export const withoutLinks = (markdown: string): string =>
  markdown.replace(/ See \[[^\]]*\]\([^)]*\)\./g, '').replace(/\[([^\]]*)\]\([^)]*\)/g, '$1');

export function routeSpec(route: Route): RouteSpec {
  const { name, method, path, summary, gist, answers, body, input } = route;
  const { parameter } = pathParts(route);
  const options = optionSpecs(input, optionNames(route));
  return { name, method, path, summary, gist, answers, parameter, takesArguments: body === 'arguments', options };
}

export function exampleLine({ method, path, example }: Route, address: Address): string {
  const body = example?.body === undefined ? undefined : JSON.stringify(example.body);
  return curlLine(address, { method, path: example?.path ?? path, body, output: example?.output });
}
