import { expect, it } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import * as zod3 from 'zod/v3';
import { jsonSchemaOf, typeHint } from '../../src/testing/core/routing/schemaHints.ts';

const tree = z.object({
  get children() {
    return z.array(tree);
  },
});

it.each([
  [z.object({ 'a-b': z.int(), c: z.enum(['x', 'y']).default('x') }), '{ "a-b": number, c?: "x" | "y" }'],
  [z.array(z.string().nullable()), '(string | null)[]'],
  [z.tuple([z.string(), z.literal(1)]), '[string, 1]'],
  [z.record(z.string(), z.boolean()), 'Record<string, boolean>'],
  [z.string().transform(Number), 'string'],
  [z.bigint(), '{ $js: "BigInt", value: string }'],
  [z.custom(), 'unknown'],
  [tree, '{ children: …[] }'],
  [mini.object({ id: mini.string() }), '{ id: string }'],
])('writes hint %# as %s', (schema, hint) => {
  expect(typeHint(jsonSchemaOf(schema))).toBe(hint);
});

it('has no schema for a library that cannot describe itself', () => {
  expect(jsonSchemaOf(zod3.z.string())).toBeUndefined();
});
