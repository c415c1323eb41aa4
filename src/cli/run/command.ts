import spawn from 'cross-spawn';
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { printLine } from '../../shared/printLine.js';
import type { endLike } from './signals.js';
/** The user's command, which may be started more than once. */
export class Command extends EventEmitter<{ ended: [] }> {
  /** Undefined while it runs. */
  ending?: Parameters<typeof endLike>;
  /** False if there is no such program. */
  hasRun = false;
  private child?: ChildProcess;

  constructor(
    private readonly line: [string, ...string[]],
    private readonly options: SpawnOptions,
  ) {
    super();
  }

  /** While it runs. */
  get pid(): number | undefined {
    return this.ending ? undefined : this.lastPid;
  }

  get lastPid(): number | undefined {
    return this.child?.pid;
  }

  start(): void {
    const [program, ...args] = this.line;
    this.ending = undefined;
    this.child = spawn(program, args, this.options);
    const exit = once(this.child, 'exit') as Promise<Parameters<typeof endLike>>;
    void exit
      .then(
        (ending) => ((this.hasRun = true), ending),
        (error: NodeJS.ErrnoException) => explainMiss(program, error),
      )
      .then((ending) => {
        this.ending = ending;
        this.emit('ended');
      });
  }

  kill(signal?: NodeJS.Signals | number): boolean {
    return this.child?.kill(signal) ?? false;
  }
}

function explainMiss(program: string, { code, message }: NodeJS.ErrnoException): Parameters<typeof endLike> {
  printLine(
    'warn',
    code === 'ENOENT'
      ? `There is no program "${program}". ${adviceFor(program)}`
      : `"${program}" did not start: ${message}`,
  );
  // As a shell does.
  return [code === 'ENOENT' ? 127 : 126, null];
}

function adviceFor(command: string): string {
  if (/^\w+=/.test(command)) return 'Set variables before electron-dev-harness, not after the --.';
  if (/\s/.test(command)) return "Leave the quotes off the command. For a shell's syntax, use: run -- sh -c '…'";
  return "For one of the project's own, start this with npx or from an npm script, which put node_modules/.bin on PATH.";
}
