// Electron takes a second signal as an order to skip its clean-up, and to drop unsaved work. The first may have come to
// it by way of the process group, or of a launcher. So `run` sends none that could reach an app which has begun to quit.
import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Deadline } from '../../shared/deadline.js';
import { orUndefined } from '../../shared/orUndefined.js';
import { quitFileOf } from '../../shared/run/runProtocol.js';
import type { AppLine } from './appLine.js';
import type { Command } from './command.js';
import { kill, leftBehind, treesOf, waitForEnd } from './processTree.js';

/** Between a signal's arrival here and the app's answer to its own, either way round. */
const SIGNAL_MS = 200;
/** An app that has not closed its windows by then is asking a person, or means to stay. */
const VETO_MS = 3000;
const CLEAN_UP_MS = 30_000;

async function appsOf(line: AppLine, signalledAt: number): Promise<{ quitting: number[]; unaware: number[] }> {
  if ((await line.runningPids()).length > 0) await delay(SIGNAL_MS);
  const isQuitting = (pid: number): boolean =>
    (orUndefined(() => statSync(quitFileOf(line, pid)).mtimeMs) ?? 0) > signalledAt - SIGNAL_MS;
  const apps = await line.runningPids();
  const quitting = apps.filter(isQuitting);
  return { quitting, unaware: apps.filter((pid) => !quitting.includes(pid)) };
}

export async function signalCommand(command: Command, line: AppLine, signal: NodeJS.Signals): Promise<void> {
  const { quitting } = await appsOf(line, Date.now());
  await line.untilGone(quitting);
  // An app hangs up a moment before it has exited.
  await waitForEnd(quitting);
  command.kill(signal);
}

/** For a command that has ended without passing its signal on: the apps, and then the watchers that would start them again. */
export async function signalLeftovers(line: AppLine, signal: NodeJS.Signals, signalledAt: number): Promise<void> {
  const { quitting, unaware } = await appsOf(line, signalledAt);
  const apps = [...quitting, ...unaware];
  const watchers = async (): Promise<number[]> => {
    const ofApps = await treesOf(await line.runningPids());
    return (await leftBehind(basename(line.folder))).filter((pid) => !ofApps.includes(pid));
  };
  const hasWatchers = (await watchers()).length > 0;
  for (const pid of unaware) kill(pid, signal);
  if (!hasWatchers) return;

  const gone = line.untilGone(apps);
  await new Deadline(VETO_MS).wait(gone);
  const isCleaningUp = (pid: number): boolean =>
    orUndefined(() => readFileSync(quitFileOf(line, pid), 'utf8')) === 'will-quit';
  if ((await line.runningPids()).every(isCleaningUp)) await new Deadline(CLEAN_UP_MS).wait(gone);
  if ((await line.runningPids()).length > 0) return;
  await waitForEnd(apps);
  for (const pid of await watchers()) kill(pid, signal);
}
