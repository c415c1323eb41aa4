import { messageOf } from '../ipc/envelope.js';
import { nearest } from '../shared/nearest.js';
import { USAGE, UsageError } from './usage.js';

declare const PACKAGE_VERSION: string;

/** Each is loaded when it is asked for: the time that `run` takes to start is added to the app's. */
const COMMANDS = new Map<string, () => Promise<(args: string[]) => Promise<void>>>([
  ['run', async () => (await import('./run/run.js')).run],
  ['ls', async () => (await import('./ls.js')).ls],
  ['mcp', async () => (await import('./mcp/index.js')).mcp],
  ['guide', async () => (await import('./guide.js')).guide],
]);

async function main([name, ...args]: string[]): Promise<void> {
  if (name === undefined || ['help', '--help', '-h'].includes(name)) return console.log(USAGE);
  if (['--version', '-v'].includes(name)) return console.log(PACKAGE_VERSION);
  const load = COMMANDS.get(name);
  if (load) return (await load())(args);
  const advice =
    name.startsWith('-') || args.length > 0
      ? 'To start an app: run -- COMMAND'
      : `Nearest: ${nearest(name, COMMANDS.keys(), 1).join()}`;
  throw new UsageError(`There is no command "${name}". ${advice}`);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error('%s', `[dev-harness] ${messageOf(error)}`);
  if (error instanceof UsageError) console.error('See electron-dev-harness --help.');
  process.exitCode = 2;
});
