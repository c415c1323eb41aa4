import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { printLine } from '../../shared/printLine.js';
import { requireOption } from '../../shared/run/nodeOptions.js';
import { endWithRun } from '../../shared/run/endWithRun.js';
import { readMetadataFile } from '../../shared/run/metadataFile.js';
import { addHook, markStarted, removeHook, type RunOrders } from '../../shared/run/runProtocol.js';
import { readPort, readSettings } from '../../shared/settings.js';
import { readOptions, USAGE, UsageError } from '../usage.js';
import { WAYS_TO_MISS } from './absence.js';
import { AppLine } from './appLine.js';
import { Command } from './command.js';
import { signalCommand, signalLeftovers } from './signalOnce.js';
import { endLike, hasSignals, relaySignals } from './signals.js';
import { Supervisor } from './supervisor.js';

export async function run(args: string[]): Promise<void> {
  const { values, rest, wantsHelp } = readOptions(args, {
    port: 'string',
    metadata: 'string',
    bridge: 'string',
    redact: 'list',
    reveal: 'list',
    isolate: 'boolean',
    keep: 'boolean',
  });
  if (wantsHelp) return console.log(USAGE);
  const [program, ...programArgs] = rest;
  if (!program) throw new UsageError('run needs the command that starts your app, as in: run -- npm run dev');

  // Each throws now, rather than after a long build.
  const port = readPort(values.port, `--port ${values.port}`);
  const settings = readSettings({}, process.env);
  const metadata = values.metadata && resolve(values.metadata);
  if (metadata) readMetadataFile(metadata);

  const env = { ...process.env };
  // A script that calls `run` may itself be under one. That one's options were typed for this start, so they win.
  const outer = removeHook(env);
  const isNested = outer !== undefined && markStarted(outer);
  if (isNested) endWithRun(outer, () => process.emit('SIGTERM', 'SIGTERM'));
  const hidden = [...(outer?.redact?.keys ?? []), ...(values.redact ?? [])];
  const redact = {
    keys: hidden,
    channels: hidden,
    reveal: [...(outer?.redact?.reveal ?? []), ...(values.reveal ?? [])],
  };
  const line = new AppLine();
  const identity = { pid: process.pid, socket: line.socket };
  const supervisor = isNested ? undefined : new Supervisor(identity, line.folder, values.keep === true);
  const { gateway, notesFile, terminal } = supervisor?.orders ?? (outer as RunOrders);
  const orders = {
    ...identity,
    gateway,
    notesFile,
    terminal,
    startedFile: line.startedFile,
    nodeOption: requireOption(join(__dirname, 'hook.cjs')),
    port: outer?.port ?? port,
    metadata: outer?.metadata ?? metadata,
    bridge: outer?.bridge ?? values.bridge?.trim(),
    redact,
    isolate: outer?.isolate ?? values.isolate,
  };
  addHook(env, orders);
  const stdio = ['inherit' as const, ...(supervisor?.pipes?.descriptors ?? [1, 2])];
  const command = new Command([program, ...programArgs], { stdio, env });
  try {
    await line.open();
    await supervisor?.open(command, { ...settings, redact });
    command.start();
    // Only now, since the command needs far longer to start than this does, and need not wait for it.
    supervisor?.takePort(orders.port ?? settings.port);
    await supervise(command, line, supervisor);
    await supervisor?.close();
  } finally {
    line.close();
    supervisor?.hangUp();
  }
  endLike(...(command.ending ?? [1, null]));
}

/** Resolves when `run` is to end. */
async function supervise(command: Command, line: AppLine, supervisor: Supervisor | undefined): Promise<void> {
  const passOn = (signal: NodeJS.Signals): void =>
    void (signal === 'SIGUSR2' ? command.kill(signal) : signalCommand(command, line, signal));
  const relayed = relaySignals(process.platform, passOn, () => void supervisor?.beginToEnd());
  const nextChange = (): Promise<unknown> => supervisor?.gateway.nextChange() ?? once(command, 'ended');
  const stays = (): boolean => supervisor?.keeps === true && command.hasRun && !relayed.isEnding;
  do {
    while (!command.ending || supervisor?.isRestarting) await nextChange();
    await supervisor?.report();
    if (command.hasRun && !line.hasStarted)
      printLine('warn', `The command ended without having started an Electron with the harness. ${whyMissed()}`);
    if (stays() && command.ending) {
      const address = `localhost:${supervisor?.gateway.held.port}`;
      printLine('log', `The command has ended. Start it again with: curl -X POST ${address}/control/restart`);
    }
    while (stays() && command.ending) await nextChange();
  } while (!command.ending || supervisor?.isRestarting);

  // A shell or a dev server in between may have ended without passing the signal on.
  if (relayed.isEnding && !hasSignals(process.platform)) await line.endApps();
  else if (relayed.ending) await signalLeftovers(line, relayed.ending.signal, relayed.ending.at);
}

function whyMissed(): string {
  const runsAsNode = process.env.ELECTRON_RUN_AS_NODE;
  return runsAsNode ? 'ELECTRON_RUN_AS_NODE is set, which makes Electron a plain Node. Unset it.' : WAYS_TO_MISS;
}
