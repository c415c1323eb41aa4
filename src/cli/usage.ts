import { parseArgs } from 'node:util';
import { nearest } from '../shared/nearest.js';

export const USAGE = `See and drive a running Electron app with curl.

electron-dev-harness run [OPTIONS] -- COMMAND…
  Starts the app with the harness inside, and prints its address. Then: curl localhost:3010
  COMMAND is what you start the app with, such as "npm run dev" or "electron .", without the quotes.

  --port N         The port, or 0 for any. Default: DEV_HARNESS_PORT, the app's option, or the first free one from 3010
  --keep           Stay up after the command has ended, to say why and to start it again with POST /control/restart
  --isolate        Give this app folder its own userData, so that two worktrees can run side by side
  --metadata FILE  JSON that describes channels: { "CHANNEL": { "description", "category", "args", "example", "prefer" } }
  --bridge NAME    The page's global that has invoke(channel, ...args) or send. Default: api
  --redact NAME    A key or a channel whose values are secret. Repeat it, or list names with commas
  --reveal NAME    A key that is masked, and holds no secret in this app. The same applies

electron-dev-harness ls [--json]
  Lists the apps that are running with the harness: name, appPath, pid, port, and a state if it cannot answer.

electron-dev-harness mcp [--port N]
  Serves MCP on stdio, for the app of the current folder, or else the only one that is running.

electron-dev-harness guide [--write [FILE]]
  Prints a short guide for coding agents, or with --write adds it to AGENTS.md or to FILE.

With DEV_HARNESS_TOKEN set for run, each request needs "Authorization: Bearer TOKEN". mcp reads that variable too.`;

export class UsageError extends Error {}

interface ValueOf {
  string: string;
  boolean: true;
  list: string[];
}

type OptionTypes = Record<string, keyof ValueOf>;
type Values<Types extends OptionTypes> = { [Name in keyof Types]?: ValueOf[Types[Name]] };

/** Reads options up to `--` or the first other word. PowerShell and npm scripts often swallow the `--`. */
export function readOptions<const Types extends OptionTypes>(
  args: string[],
  types: Types,
): { values: Values<Types>; rest: string[]; wantsHelp: boolean } {
  const options = Object.fromEntries(
    Object.entries(types).map(([name, type]) => [name, { type: type === 'boolean' ? type : ('string' as const) }]),
  );
  const values: Record<string, ValueOf[keyof ValueOf]> = {};
  const result = (rest: string[], wantsHelp = false): ReturnType<typeof readOptions<Types>> => ({
    values: values as Values<Types>,
    rest,
    wantsHelp,
  });

  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option') return result(args.slice(token.index + Number(token.kind === 'option-terminator')));
    const { name, rawName, value, inlineValue } = token;
    if (name === 'help' || name === 'h') return result([], true);
    if (!Object.hasOwn(types, name))
      throw new UsageError(`There is no option ${rawName}. Nearest: --${nearest(name, Object.keys(types), 1).join()}`);
    if (types[name] === 'boolean' && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    if (types[name] !== 'boolean' && (!value?.trim() || (!inlineValue && value.startsWith('--'))))
      throw new UsageError(`${rawName} needs a value.`);
    if (types[name] === 'list')
      values[name] = [...((values[name] ?? []) as string[]), ...(value as string).trim().split(/\s*,\s*/)];
    else if (name in values && values[name] !== (value ?? true)) throw new UsageError(`${rawName} is given twice.`);
    else values[name] = value ?? true;
  }
  return result([]);
}
