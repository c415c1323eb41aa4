import { app } from 'electron';
import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { JsonSchema, OptionSpec } from '../../../shared/routeSpec.js';
import { failureFields, metaFields } from '../../core/routing/envelope.js';
import { commonOptions } from '../../core/routing/inputs.js';
import type { Context, Route } from '../../core/routing/route.js';
import { optionSpecs, plainSchema, routeSpec, withoutLinks } from '../../core/routing/routeSpec.js';
import { callPath, exampleBody } from '../channels/exampleCall.js';
import { inputSchemaOf } from '../channels/listing.js';
import { channelsFeature } from '../channels/setup.js';

/** What stands beside `data` has a schema of its own name, which generated code is named after. */
const nameOf = (field: string): string => field.charAt(0).toUpperCase() + field.slice(1);
const linksTo = (fields: object): object =>
  Object.fromEntries(Object.keys(fields).map((field) => [field, { $ref: `#/components/schemas/${nameOf(field)}` }]));

const listOfArguments = (list: object = { items: {} }): object => ({
  type: 'object',
  required: ['args'],
  properties: { args: { type: 'array', ...list } },
  additionalProperties: false,
});

const json = (schema: object, example?: unknown): object => ({ 'application/json': { schema, example } });

const inQuery = ({ name, required, schema: { description, ...schema } }: OptionSpec): object => ({
  name,
  in: 'query',
  required,
  description,
  schema,
  explode: schema.type === 'array' ? false : undefined,
});

export function openApiDocument({ get, routes, address }: Context): Record<string, unknown> {
  const catalog = get(channelsFeature);
  const common = optionSpecs(commonOptions);
  const shared = common.map(({ name }) => ({ $ref: `#/components/parameters/${name}` }));
  const paths: Record<string, Record<string, object>> = {};
  const beside = Object.assign({ meta: metaFields }, ...routes.map((route) => route.beside)) as Record<
    string,
    z.ZodType
  >;
  const failure = plainSchema(failureFields.extend({ ok: z.literal(false) }), 'input');
  const schemas: Record<string, object> = {
    Failure: { ...failure, properties: { ...failure.properties, ...linksTo(beside) } },
    ...Object.fromEntries(Object.entries(beside).map(([field, type]) => [nameOf(field), plainSchema(type, 'input')])),
  };
  for (const route of routes) {
    const path = route.path.replace(/[A-Z]+/, (word) => `{${word.toLowerCase()}}`);
    (paths[path] ??= {})[route.method.toLowerCase()] = describe(route, shared);
  }

  const calls = new Map(routes.map((call) => [call.name, describe(call, shared)]));
  const names = catalog.all();
  const bySlug = Map.groupBy(names, (name) => slugOf(name).toLowerCase());
  for (const name of names) {
    const { channel, type } = name;
    const { description, category, args, example, prefer } = catalog.describe(name);
    const input = inputSchemaOf(catalog, name);
    if (type === 'receive' || !(description || input)) continue;
    // Generated code is named after these, so they must not change as other channels come and go.
    const isUnique = bySlug.get(slugOf(name).toLowerCase())?.length === 1;
    const operationId = isUnique
      ? slugOf(name)
      : `${slugOf(name)}-${createHash('sha256').update(channel).digest('hex').slice(0, 8)}`;
    const key = `${operationId}-input`;
    if (input) schemas[key] = relocated(input, `#/components/schemas/${key}`);
    const call = calls.get(type) as { parameters: { in?: string }[] };
    const post = {
      ...call,
      operationId,
      summary: description ?? channel,
      description:
        [args && `Arguments: ${args}`, prefer && `Prefer ${prefer}.`].filter(Boolean).join('\n\n') || undefined,
      tags: [category ?? 'channels'],
      parameters: call.parameters.filter((parameter) => parameter.in !== 'path'),
      requestBody: { content: json(bodyFor(input, key), exampleBody(example)) },
    };
    paths[callPath(type, channel)] = { post };
  }

  return {
    openapi: '3.1.0',
    info: {
      title: `${app.getName()}, through electron-dev-harness`,
      version: app.getVersion(),
      description:
        'What JSON lacks is tagged, in both directions: {"$js":"Date","value":"2030-01-31"}. The schemas are of whole replies, without pick or maxBytes.',
    },
    servers: [{ url: `http://localhost:${address.port}` }],
    security: address.needsToken ? [{ token: [] }] : [],
    paths,
    components: {
      schemas,
      parameters: Object.fromEntries(common.map((option) => [option.name, inQuery(option)])),
      responses: { Failure: { description: 'A failure.', content: json({ $ref: '#/components/schemas/Failure' }) } },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}

const slugOf = ({ type, channel }: { type: string; channel: string }): string =>
  `${type}-${channel.replace(/[\W_]+/g, '-')}`;

function describe(route: Route, shared: object[]): object {
  const { name, method, path, summary, parameter, takesArguments, options } = routeSpec(route);
  const hasFields = method === 'POST' && !takesArguments && options.length > 0;
  const required = options.filter((option) => option.required).map((option) => option.name);
  const fields = {
    type: 'object',
    properties: Object.fromEntries(options.map((option) => [option.name, option.schema])),
    required,
    additionalProperties: false,
  };
  const content = json(takesArguments ? listOfArguments() : fields, route.example?.body);
  return {
    operationId: name,
    summary,
    description: withoutLinks(route.details),
    tags: [/^\/(\w+)\//.exec(path)?.[1] ?? 'general'],
    parameters: [
      ...(parameter ? [{ name: parameter, in: 'path', required: true, schema: { type: 'string' } }] : []),
      ...(hasFields ? [] : options.map(inQuery)),
      ...shared,
    ],
    requestBody: hasFields || takesArguments ? { required: required.length > 0, content } : undefined,
    responses: {
      200: { description: 'Success.', content: successOf(route) },
      default: { $ref: '#/components/responses/Failure' },
    },
  };
}

function successOf({ answers, output, beside }: Route): object {
  if (answers === 'image') return { 'image/png': {} };
  if (answers === 'events') return { 'text/event-stream': {} };
  const data = plainSchema(output, 'input');
  if (answers === 'document') return json(data);
  const properties = { data, ...linksTo({ meta: metaFields, ...beside }) };
  const fields = answers === 'fields' ? data : { properties, required: ['data'] };
  return json({
    type: 'object',
    properties: { ok: { const: true }, ...fields.properties },
    required: ['ok', ...(fields.required ?? [])],
  });
}

/** An object is the one argument as it stands, unless it could be taken for the list. */
function bodyFor(input: JsonSchema | undefined, key: string): object {
  if (!input) return { anyOf: [listOfArguments(), { description: 'The one argument.', not: { type: 'array' } }] };
  const reference = { $ref: `#/components/schemas/${key}` };
  const list = listOfArguments({ prefixItems: [reference] });
  const isUnmistakable = input.type !== undefined && input.type !== 'array' && !input.properties?.args;
  return isUnmistakable ? reference : list;
}

/** A schema's references start at its own root, which is now inside the document. */
function relocated(schema: JsonSchema, place: string): object {
  const moved = (key: string, value: unknown): unknown =>
    key === '$ref' && typeof value === 'string' && value.startsWith('#') ? place + value.slice(1) : value;
  return JSON.parse(JSON.stringify({ ...schema, $schema: undefined }, moved)) as object;
}
