import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { z } from 'zod';
import { perObject } from '../../../shared/perObject.js';
import type { JsonSchema } from '../../../shared/routeSpec.js';

/** The JSON Schema of what a schema accepts, where its library can tell. */
export const jsonSchemaOf = perObject(convert);

/** What JSON lacks has no JSON Schema. It is sent tagged, so the tag is described instead. */
const TAG_OF_ZOD_TYPE: Record<string, string> = { date: 'Date', bigint: 'BigInt', map: 'Map', set: 'Set' };

const ZOD_OPTIONS = {
  unrepresentable: 'any',
  override({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodTypes; jsonSchema: JsonSchema }): void {
    const tag = TAG_OF_ZOD_TYPE[zodSchema._zod.def.type];
    if (!tag) return;
    const value = { type: tag === 'Map' || tag === 'Set' ? 'array' : 'string' };
    Object.assign(jsonSchema, {
      type: 'object',
      properties: { $js: { const: tag }, value },
      required: ['$js', 'value'],
    });
  },
} as const;

function convert(schema: StandardSchemaV1): JsonSchema | undefined {
  const { jsonSchema, vendor } = schema['~standard'] as Partial<StandardJSONSchemaV1.Props>;
  try {
    const libraryOptions = vendor === 'zod' ? ZOD_OPTIONS : undefined;
    if (jsonSchema) return jsonSchema.input({ target: 'draft-2020-12', libraryOptions });
    // zod/mini and the first releases of zod 4 validate by the standard, but do not describe themselves by it.
    return '_zod' in schema ? z.toJSONSchema(schema as z.ZodType, { ...ZOD_OPTIONS, io: 'input' }) : undefined;
  } catch {
    // The handler still validates. Only the hint is lost.
    return undefined;
  }
}

const MAX_HINT_DEPTH = 5;

/** A schema in TypeScript's words, such as `{ id: string, submit?: boolean }`. */
export function typeHint(root: JsonSchema, maxDepth = MAX_HINT_DEPTH): string {
  const hint = (given: unknown, depth: number, entered: unknown[]): string => {
    if (typeof given !== 'object' || given === null) return 'unknown';
    if (depth > maxDepth || entered.includes(given)) return '…';
    const schema = given as JsonSchema;
    const inner = (child: unknown): string => hint(child, depth + 1, [...entered, given]);
    const beside = (child: unknown): string => hint(child, depth, [...entered, given]);

    if (schema.$ref) return beside(schema.$ref === '#' ? root : root.$defs?.[schema.$ref.replace('#/$defs/', '')]);
    if (schema.const !== undefined) return JSON.stringify(schema.const);
    if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
    if (schema.allOf) return schema.allOf.map(beside).join(' & ');
    const choices = schema.anyOf ?? schema.oneOf;
    if (choices) return choices.map(beside).join(' | ');
    if (Array.isArray(schema.type)) return schema.type.map((type) => beside({ ...schema, type })).join(' | ');
    if (schema.type === 'array') return arrayHint(schema, inner);
    if (schema.type === 'object') return objectHint(schema, inner);
    return schema.type === 'integer' ? 'number' : (schema.type ?? 'unknown');
  };
  return hint(root, 0, []);
}

function arrayHint({ prefixItems, items }: JsonSchema, inner: (child: unknown) => string): string {
  if (prefixItems) return `[${prefixItems.map(inner).join(', ')}]`;
  const item = inner(items);
  return / [|&] /.test(item) ? `(${item})[]` : `${item}[]`;
}

function objectHint(schema: JsonSchema, inner: (child: unknown) => string): string {
  const fields = Object.entries(schema.properties ?? {}).map(([key, field]) => {
    const name = /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(key) ? key : JSON.stringify(key);
    return `${name}${schema.required?.includes(key) ? '' : '?'}: ${inner(field)}`;
  });
  if (fields.length > 0) return `{ ${fields.join(', ')} }`;
  return schema.additionalProperties ? `Record<string, ${inner(schema.additionalProperties)}>` : '{}';
}
