import { z } from 'zod';
import { integer } from './operations/inputs.js';

const names = z.array(z.string()).optional();
const port = integer(0, 65_535);

const optionsSchema = z.strictObject({
  channels: z.object({ invoke: names, send: names, receive: names }).optional(),
  metadata: z
    .record(
      z.string(),
      z
        .object({
          description: z.string().optional(),
          category: z.string().optional(),
          args: z.string().optional(),
          example: z.unknown().optional(),
          prefer: z.string().optional(),
        })
        .optional(),
    )
    .optional(),
  port: port.optional(),
  token: z.string().trim().optional(),
  bridge: z.string().min(1).optional(),
  redact: z.strictObject({ keys: names, channels: names }).optional(),
});

export type Settings = z.output<typeof optionsSchema>;

/** The options, overridden by the environment. Throws an Error that names what is wrong. */
export function readSettings(options: unknown, env: NodeJS.ProcessEnv): Settings {
  const settings = parse(optionsSchema, options, 'options');
  const envPort = env.DEV_HARNESS_PORT?.trim();
  return {
    ...settings,
    port: envPort ? parse(port, envPort, `DEV_HARNESS_PORT=${JSON.stringify(envPort)}`) : settings.port,
    token: env.DEV_HARNESS_TOKEN?.trim() || settings.token || undefined,
  };
}

function parse<Schema extends z.ZodType>(schema: Schema, value: unknown, name: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${[name, ...path].join('.')}: ${message}`);
  throw new Error(`${[...new Set(problems)].slice(0, 3).join('; ')}.`);
}
