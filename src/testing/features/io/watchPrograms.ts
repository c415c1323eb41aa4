import { utilityProcess } from 'electron';
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { EventEmitter } from 'node:events';
import { getSystemErrorName } from 'node:util';
import { peek } from '../../../shared/values/peek.js';
import { DormantHook, type Around } from '../../core/dormantHook.js';
import { codeOf } from '../../core/fileCalls.js';
import type { Acts, ProgramAct } from './acts.js';

type Program = ReturnType<ProgramAct['read']>;

const wordsOf = ([file, list]: unknown[]): string[] =>
  [file, ...(Array.isArray(list) ? (list as unknown[]) : [])].filter((word) => typeof word !== 'object').map(String);

/** What `exec` was given, without the shell that Node puts around it. */
function withoutShell(words: string[]): string[] {
  const flags = words.slice(1, -1).join(' ');
  const line = words.at(-1) as string;
  if (flags === '/d /s /c') return [line.replace(/^"(.*)"$/s, '$1')];
  return flags === '-c' && words[0] === '/bin/sh' ? [line] : words;
}

/** Of `spawnSync`'s result, or of what `execSync` throws, which has the same fields. */
function endingOf(outcome: unknown, failure: unknown): Omit<Program, 'words'> {
  const code = peek(outcome, 'status') as number | null | undefined;
  const signal = peek(outcome, 'signal') as string | null | undefined;
  return { code, signal, error: failure && typeof code !== 'number' ? codeOf(failure) : undefined };
}

/** Tells each program that is started to the request that it is started for. */
export class ProgramWatch {
  private utilities?: DormantHook;

  constructor(
    private readonly syncSpawns: DormantHook<string>,
    private readonly currentActs: () => Acts | undefined,
  ) {}

  start(): void {
    if (!this.utilities) (this.utilities = new DormantHook()).cover(utilityProcess, 'fork');
    this.utilities.wake(this.aroundFork);
    this.syncSpawns.wake(this.aroundSync);
    subscribe('child_process', this.hearChild);
  }

  stop(): void {
    this.utilities?.sleep();
    this.syncSpawns.sleep();
    unsubscribe('child_process', this.hearChild);
  }

  /** It is announced before it has its arguments. */
  private readonly hearChild = (message: unknown): void => {
    const child = (message as { process: ChildProcess }).process;
    const read = (): Program => {
      const { spawnargs = [], exitCode: code, signalCode: signal } = child;
      const words = withoutShell(spawnargs);
      return code !== null && code < 0 ? { words, error: getSystemErrorName(code) } : { words, code, signal };
    };
    this.currentActs()?.add({ kind: 'process', read });
  };

  private readonly aroundSync: Around<string> = (method, original, self, args) => {
    const acts = this.currentActs();
    if (!acts) return original.apply(self, args);
    const program: Program = { words: wordsOf(args) };
    acts.add({ kind: 'process', read: () => program });
    try {
      const result = original.apply(self, args);
      Object.assign(program, method === 'spawnSync' ? endingOf(result, peek(result, 'error')) : { code: 0 });
      return result;
    } catch (error) {
      const ending = endingOf(error, error);
      Object.assign(program, ending, ending.signal && ending.error === 'failed' && { error: undefined });
      throw error;
    }
  };

  private readonly aroundFork: Around<void> = (_, fork, self, args) => {
    const child = fork.apply(self, args) as EventEmitter;
    const acts = this.currentActs();
    if (!acts) return child;
    const program: Program = { words: wordsOf(args) };
    acts.add({ kind: 'process', read: () => program });
    return child.once('exit', (code: number) => (program.code = code));
  };
}
