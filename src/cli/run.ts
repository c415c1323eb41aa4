import spawn from 'cross-spawn';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { orUndefined } from '../shared/orUndefined.js';
import { endWithRun } from '../shared/run/endWithRun.js';
import { readMetadataFile } from '../shared/run/metadataFile.js';
import { addHook, markStarted, removeHook } from '../shared/run/runProtocol.js';
import { readPort, readSettings } from '../shared/settings.js';
import { AppLine } from './appLine.js';
import { requireOption } from './nodeOptions.js';
import { endLike, hasSignals, relaySignals } from './signals.js';
import { readOptions, USAGE, UsageError } from './usage.js';

/** Longer than most builds take before they start Electron. */
const REMIND_AFTER_MS = 30_000;

const WAYS_TO_MISS =
  'A packaged app is never attached to. A script that sets NODE_OPTIONS drops the harness, unless it keeps $NODE_OPTIONS or calls run itself, after setting it.';

const warn = (line: string): void => console.warn('%s', `[dev-harness] ${line}`);

export async function run(args: string[]): Promise<void> {
  const { values, rest, wantsHelp } = readOptions(args, {
    port: 'string',
    metadata: 'string',
    bridge: 'string',
    redact: 'list',
    reveal: 'list',
    isolate: 'boolean',
  });
  if (wantsHelp) return console.log(USAGE);
  const [command, ...commandArgs] = rest;
  if (!command) throw new UsageError('run needs the command that starts your app, as in: run -- npm run dev');

  // Each throws now, rather than after a long build.
  const port = readPort(values.port, `--port ${values.port}`);
  readSettings({}, process.env);
  const metadata = values.metadata && resolve(values.metadata);
  if (metadata) readMetadataFile(metadata);

  const env = { ...process.env };
  // A script that calls `run` may itself be under one. That one's options were typed for this start, so they win.
  const outer = removeHook(env);
  if (outer && markStarted(outer)) endWithRun(outer, () => process.emit('SIGTERM', 'SIGTERM'));
  const hidden = [...(outer?.redact?.keys ?? []), ...(values.redact ?? [])];
  const reveal = [...(outer?.redact?.reveal ?? []), ...(values.reveal ?? [])];
  const line = new AppLine();
  addHook(env, {
    pid: process.pid,
    socket: line.socket,
    startedFile: line.startedFile,
    nodeOption: requireOption(join(__dirname, 'hook.cjs')),
    port: outer?.port ?? port,
    metadata: outer?.metadata ?? metadata,
    bridge: outer?.bridge ?? values.bridge?.trim(),
    isolate: outer?.isolate ?? values.isolate,
    redact: { keys: hidden, channels: hidden, reveal },
  });
  let ending: Parameters<typeof endLike>;
  try {
    await line.open();
    ending = await supervise(command, commandArgs, env, line);
  } finally {
    line.close();
  }
  endLike(...ending);
}

async function supervise(
  command: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  line: AppLine,
): Promise<Parameters<typeof endLike>> {
  const child = spawn(command, args, { stdio: 'inherit', env });
  const relayed = relaySignals(process.platform, child);
  const reminder = setTimeout(() => {
    if (!line.hasStarted)
      warn(`No Electron has loaded the harness yet. If the app is open, it has none. ${WAYS_TO_MISS}`);
  }, REMIND_AFTER_MS);
  try {
    const ending = (await once(child, 'exit')) as Parameters<typeof endLike>;
    const survivors = await line.runningPids();
    // A shell or a dev server in between may have ended without passing the signal on.
    if (relayed.isEnding && !hasSignals(process.platform)) await line.endApps();
    else if (relayed.ending) for (const pid of survivors) orUndefined(() => process.kill(pid, relayed.ending));
    if (!line.hasStarted) warn(`The command ended without having started an Electron with the harness. ${whyMissed()}`);
    return ending;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    warn(
      code === 'ENOENT'
        ? `There is no program "${command}". ${adviceFor(command)}`
        : `"${command}" did not start: ${message}`,
    );
    // As a shell does.
    return [code === 'ENOENT' ? 127 : 126, null];
  } finally {
    clearTimeout(reminder);
  }
}

function whyMissed(): string {
  const runsAsNode = process.env.ELECTRON_RUN_AS_NODE;
  return runsAsNode ? 'ELECTRON_RUN_AS_NODE is set, which makes Electron a plain Node. Unset it.' : WAYS_TO_MISS;
}

function adviceFor(command: string): string {
  if (/^\w+=/.test(command)) return 'Set variables before electron-dev-harness, not after the --.';
  if (/\s/.test(command)) return "Leave the quotes off the command. For a shell's syntax, use: run -- sh -c '…'";
  return "For one of the project's own, start this with npx or from an npm script, which put node_modules/.bin on PATH.";
}
