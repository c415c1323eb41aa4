import { utilityProcess, type ForkOptions, type UtilityProcess } from 'electron';
import { AsyncResource } from 'node:async_hooks';
import { basename } from 'node:path';
import { orUndefined } from '../../../../shared/orUndefined.js';
import { requireOption } from '../../../../shared/run/nodeOptions.js';
import { Notes } from '../../../../shared/run/notes.js';
import { streamIdOf } from '../../../../shared/run/runProtocol.js';
import { MASK } from '../../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import { defineHook, tryHook } from '../../../core/degradation.js';
import type { Core } from '../../../core/feature.js';
import { watchCalls, wrapEmit } from '../../../core/listeners.js';
import { TempScript } from '../../../core/tempScript.js';
import type { AppLogs } from '../appLogs.js';
import { Backlog } from '../backlog.js';
import { Speaker } from '../speaker.js';
import { sideOrigin } from './sideOrigin.js';
import HOOK_SOURCE from './utilityHook.worker.js?bundle';
import { UTILITY_VARIABLE, type UtilityNote, type UtilityOrders } from './utilityProtocol.js';

const UTILITY_LOGS = defineHook(
  'utility-logs',
  'What a utility process prints is not in the logs.',
  'Read it in the terminal.',
);

/**
 * Has a hook load in each utility process. To read its output from a pipe instead would take its terminal away, lose the
 * console's levels, and stall it while main is blocked.
 */
export function captureUtilityLogs(logs: AppLogs, core: Core): void {
  let hook: TempScript | undefined;
  let count = 0;
  let starting: UtilityLog | undefined;
  const prepare = (args: unknown[]): void => {
    const at = typeof args[1] === 'object' && args[1] !== null && !Array.isArray(args[1]) ? 1 : 2;
    const options = (args[at] ?? {}) as ForkOptions;
    // Electron has its own words for what is wrong.
    if (typeof args[0] !== 'string' || typeof options !== 'object' || typeof (options.env ?? {}) !== 'object') return;
    const path = (hook ??= new TempScript('utility.cjs', HOOK_SOURCE)).ensure();
    if (!path) return;
    const file = `${path}.${++count}.notes`;
    starting = new UtilityLog(logs, core, file, options.serviceName || basename(args[0]));
    // With an empty one, as with none, it inherits main's.
    const env: NodeJS.ProcessEnv =
      options.env && Object.keys(options.env).length > 0 ? { ...options.env } : process.env;
    const { notesFile } = core.gateway;
    const run = notesFile ? { notesFile, pid: process.pid, streams: [1, 2].map(streamIdOf) } : undefined;
    const isPiped = (Array.isArray(options.stdio) ? options.stdio[1] : options.stdio) === 'pipe';
    const orders: UtilityOrders = { file, isPiped, nodeOptions: env.NODE_OPTIONS, run };
    const NODE_OPTIONS = [requireOption(path), env.NODE_OPTIONS].filter(Boolean).join(' ');
    args[at] = { ...options, env: { ...env, NODE_OPTIONS, [UTILITY_VARIABLE]: JSON.stringify(orders) } };
  };
  tryHook(UTILITY_LOGS, () =>
    watchCalls(utilityProcess, 'fork', {
      before: (_self, args) => tryHook(UTILITY_LOGS, () => prepare(args)),
      after(_self, _args, child) {
        starting?.follow(child as UtilityProcess);
        starting = undefined;
      },
      always() {
        starting?.end();
        starting = undefined;
      },
    }),
  );
}

/** The entries of one utility process. */
class UtilityLog {
  private readonly speaker: Speaker;
  private readonly notes: Notes<UtilityNote>;
  private readonly redactor: Redactor;
  private readonly read = (): void => this.notes.read();

  constructor(
    private readonly logs: AppLogs,
    { places, redactor }: Core,
    file: string,
    name: string,
  ) {
    this.redactor = redactor;
    const backlog = new Backlog((skipped) => logs.buffer.skip(skipped));
    this.speaker = new Speaker(logs, places, { source: 'utility', from: name, origin: sideOrigin() }, backlog);
    // Its lines belong to the request that has started it, not to one that happens to read them.
    this.notes = new Notes(
      file,
      AsyncResource.bind((note: UtilityNote) => void orUndefined(() => this.hear(note))),
    );
    logs.readers.add(this.read);
  }

  follow(child: UtilityProcess): void {
    const { who } = this.speaker;
    who.isPiped = Boolean(child.stdout ?? child.stderr);
    child.once('spawn', () => Object.assign(who, { pid: child.pid, from: `${who.from} (pid ${child.pid})` }));
    // Not a listener, which the app could remove.
    wrapEmit(child, (name, _args, emit) => (name === 'exit' && this.end(), emit()));
  }

  end(): void {
    this.logs.readers.delete(this.read);
    orUndefined(() => this.notes.remove());
    this.speaker.flush();
  }

  private hear(note: UtilityNote): void {
    const { speaker } = this;
    const { text, time } = note;
    if (note.kind === 'written') return speaker.write(note.fd, text);
    speaker.expectRelay(text);
    if (note.kind === 'writing') return;
    speaker.flush();
    if (note.kind === 'uncaught')
      return speaker.say(() => ({ level: 'error', msg: `Uncaught ${text}`, fields: { kind: 'uncaught' }, time }), true);
    speaker.say(() => ({ level: note.level, msg: this.maskLabelled(text, note.words), time }), note.level === 'error');
  }

  private maskLabelled(text: string, words: unknown[]): string {
    const secrets = words.filter((word, index) => word !== '' && this.redactor.isLabelled(words[index - 1], word));
    return secrets.reduce<string>((masked, secret) => masked.replaceAll(String(secret), MASK), text);
  }
}
