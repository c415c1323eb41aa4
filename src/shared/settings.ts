// Checked by hand, since this runs while the app starts, and loading zod would take longer than all the rest.
import { CHANNEL_TYPES, type ChannelDefinitions } from '../ipc/channelDefinitions.js';
import type { ChannelMetadata } from '../ipc/channelMetadata.js';
import { nearest } from './nearest.js';
import { isJsonObject } from './values/json.js';

export interface RedactOptions {
  /** More key names to mask, beside `password`, `accessToken` and the like. */
  keys?: readonly string[];
  /** Channels that take a secret with no name. Their string arguments and their errors are masked. */
  channels?: readonly string[];
  /** Key names, and channels named like a login, that hold no secret in this app. */
  reveal?: readonly string[];
}

export type Metadata = Record<string, ChannelMetadata | undefined>;

export interface Settings {
  channels?: Partial<ChannelDefinitions>;
  metadata?: Metadata;
  port?: number;
  token?: string;
  bridge?: string;
  redact?: RedactOptions;
  /** Only `run` gives this. */
  isolate?: boolean;
}

/** Lists what is wrong with a value, each problem after the path to it. */
type Check = (value: unknown, path: string) => string[];

const MAX_PROBLEMS_SHOWN = 5;

const must =
  (be: string, test: (value: unknown) => boolean): Check =>
  (value, path) =>
    value === undefined || test(value) ? [] : [`${path}: must be ${be}`];

const isText = (value: unknown): value is string => typeof value === 'string';
const isPort = (value: unknown): boolean =>
  (typeof value === 'number' || isText(value)) && /^\s*\d+\s*$/.test(String(value)) && Number(value) <= 65_535;

const anything: Check = () => [];
const text = must('a string', isText);
const names = must('an array of strings', (value) => Array.isArray(value) && value.every(isText));
const port = must('a whole number from 0 to 65535', isPort);

/** `others` checks the keys that `fields` does not name. Without it, they are mistakes. */
function object(fields: Record<string, Check>, others?: Check): Check {
  const known = Object.keys(fields);
  return (value, path) => {
    if (!isJsonObject(value)) return must('an object', () => false)(value, path);
    return Object.entries(value).flatMap(([key, field]) => {
      const check = known.includes(key) ? fields[key] : others;
      if (check) return check(field, /^\w+$/.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(key)}]`);
      return `${path}: there is no ${JSON.stringify(key)} (nearest: ${nearest(key, known, 1).join()})`;
    });
  };
}

const place = must(
  `an argument's index, a path such as "0.method", or false`,
  (value) =>
    typeof value === 'boolean' || (isText(value) ? value.trim() !== '' : Number.isInteger(value) && Number(value) >= 0),
);

const ENTRY_FIELDS = { description: text, category: text, args: text, example: anything, prefer: text };

const checkOptions = object({
  channels: object(Object.fromEntries(CHANNEL_TYPES.map((type) => [type, names])), anything),
  // An app's own map may hold more, for its own use.
  metadata: object({}, object(ENTRY_FIELDS, anything)),
  port,
  token: text,
  bridge: must('a name', (value) => isText(value) && value !== ''),
  redact: object({ keys: names, channels: names, reveal: names }),
});

function requireValid(check: Check, value: unknown, name: string): void {
  const problems = check(value, name);
  const more = problems.length > MAX_PROBLEMS_SHOWN ? [`and ${problems.length - MAX_PROBLEMS_SHOWN} more`] : [];
  if (problems.length > 0) throw new Error(`${[...problems.slice(0, MAX_PROBLEMS_SHOWN), ...more].join('; ')}.`);
}

/** The options, overridden by the environment. Throws an Error that names what is wrong. */
export function readSettings(options: unknown, env: NodeJS.ProcessEnv): Settings {
  requireValid(checkOptions, options, 'options');
  const settings = options as Settings;
  const envPort = env.DEV_HARNESS_PORT?.trim();
  return {
    ...settings,
    port: envPort ? readPort(envPort, `DEV_HARNESS_PORT=${JSON.stringify(envPort)}`) : readPort(settings.port, 'port'),
    token: env.DEV_HARNESS_TOKEN?.trim() || settings.token?.trim() || undefined,
  };
}

export function readPort(value: unknown, name: string): number | undefined {
  requireValid(port, value, name);
  return value === undefined ? undefined : Number(value);
}

/** JSON has no type checker behind it, so here a field that the harness does not know is a mistake. */
export function readMetadata(value: unknown): Metadata {
  requireValid(object({}, object({ ...ENTRY_FIELDS, procedure: place })), value, 'metadata');
  return value as Metadata;
}
