// The `brief` option. It goes by the route's output schema, so the app's own values, which no schema describes, stay whole.
import { sep } from 'node:path';
import type { z } from 'zod';

type Fields = Record<string, unknown>;
/** A field's value in a brief reply, or undefined to leave it out. `all` has the fields beside it. */
type Shortening = (value: unknown, all: Fields) => unknown;

const shortenings = new WeakMap<z.core.$ZodType, Shortening>();

/** Marks the schema of one field. */
export function inBrief<Schema extends z.ZodType>(schema: Schema, shorten: Shortening): Schema {
  const own = schema.clone();
  shortenings.set(own, shorten);
  return own;
}

/** A brief reply leaves the field out while it has this value. */
export const usually = <Schema extends z.ZodType>(schema: Schema, usual: z.output<Schema>): Schema =>
  inBrief(schema, (value) => (value === usual ? undefined : value));

/** A brief reply leaves the field out. */
export const notInBrief = <Schema extends z.ZodType>(schema: Schema): Schema => inBrief(schema, () => undefined);

/** A log record may have a field of the app's own under one of these names, so only a `path:line` counts. */
const PLACES = new Set(['at', 'source', 'calledFrom', 'definedAt']);

/** An empty list at the top of a value is the answer to the request, and stays. */
export function briefOf(schema: z.core.$ZodType, value: unknown, appPath: string, isTop = false): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'optional' || def.type === 'nullable') return briefOf(def.innerType, value, appPath, isTop);
  if (def.type === 'array') return (value as unknown[]).map((item) => briefOf(def.element, item, appPath));
  if (def.type !== 'object' && def.type !== 'record') return value;

  const fieldOf = (key: string, given: unknown): unknown => {
    if (def.type === 'record') return briefOf(def.valueType, given, appPath);
    const field = Object.hasOwn(def.shape, key) ? def.shape[key] : undefined;
    if (!field || given === undefined) return given;
    const shorten = shortenings.get(field);
    const kept = shorten ? shorten(given, value as Fields) : given;
    if (PLACES.has(key) && typeof kept === 'string' && kept.startsWith(appPath + sep) && /:\d+$/.test(kept))
      return kept.slice(appPath.length + 1);
    // Only a field that is always there: an optional one has something to say, and an unknown one is the app's.
    const { type } = field._zod.def;
    const isEmpty = type === 'nullable' ? kept === null : type === 'array' && !isTop && !(kept as unknown[])?.length;
    return isEmpty ? undefined : briefOf(field, kept, appPath);
  };
  return Object.fromEntries(Object.entries(value).map(([key, given]) => [key, fieldOf(key, given)]));
}
