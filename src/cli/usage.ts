import { parseArgs } from 'node:util';
import { nearest } from '../testing/nearest.js';

export const USAGE = `See and drive a running Electron app with curl.

electron-dev-harness run [--port N] [--metadata FILE] [--bridge NAME] -- COMMAND…
  Starts the app with the harness inside, and prints its address. Then: curl localhost:3010
  COMMAND is what you start the app with, such as "npm run dev" or "electron .", without the quotes.

  --port N         The port, or 0 for any. Default: DEV_HARNESS_PORT, the app's option, or the first free one from 3010
  --metadata FILE  JSON that describes channels: { "CHANNEL": { "description", "category", "args", "example", "prefer" } }
  --bridge NAME    The page's global that has invoke(channel, ...args) or send. Default: api

electron-dev-harness ls [--json]
  Lists the apps that are running with the harness: name, appPath, pid and port.

electron-dev-harness mcp [--port N]
  Serves MCP on stdio, for the app of the current folder, or else the only one that is running.

electron-dev-harness guide [--write [FILE]]
  Prints a short guide for coding agents, or with --write adds it to AGENTS.md or to FILE.

With DEV_HARNESS_TOKEN set for run, each request needs "Authorization: Bearer TOKEN". mcp reads that variable too.`;

export class UsageError extends Error {}

type OptionTypes = Record<string, 'string' | 'boolean'>;
type Values<Types extends OptionTypes> = { [Name in keyof Types]?: Types[Name] extends 'string' ? string : true };

/** Reads options up to `--` or the first other word. PowerShell and npm scripts often swallow the `--`. */
export function readOptions<const Types extends OptionTypes>(
  args: string[],
  types: Types,
): { values: Values<Types>; rest: string[]; wantsHelp: boolean } {
  const options = Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }]));
  const values: Record<string, string | true> = {};
  const result = (rest: string[], wantsHelp = false): ReturnType<typeof readOptions<Types>> => ({
    values: values as Values<Types>,
    rest,
    wantsHelp,
  });

  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option') return result(args.slice(token.index + Number(token.kind === 'option-terminator')));
    const { name, rawName, value, inlineValue } = token;
    if (name === 'help' || name === 'h') return result([], true);
    if (!Object.hasOwn(types, name)) {
      throw new UsageError(`There is no option ${rawName}. Nearest: --${nearest(name, Object.keys(types), 1).join()}`);
    }
    if (types[name] === 'boolean' && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    if (types[name] === 'string' && (!value?.trim() || (!inlineValue && value.startsWith('--')))) {
      throw new UsageError(`${rawName} needs a value.`);
    }
    if (name in values && values[name] !== (value ?? true)) throw new UsageError(`${rawName} is given twice.`);
    values[name] = value ?? true;
  }
  return result([]);
}
