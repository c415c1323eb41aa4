import { basename, dirname, join } from 'node:path';
import { isAlive } from '../../shared/apps/appRecords.js';
import { Deadline } from '../../shared/deadline.js';
import type { Failure } from '../../shared/failure.js';
import { Gateway, type Keeper } from '../../shared/gateway/gateway.js';
import type { Incoming } from '../../shared/gateway/incoming.js';
import type { Answer, LinkedApp } from '../../shared/gateway/linkedApp.js';
import type { RunFacts } from '../../shared/gateway/protocol.js';
import { printLine } from '../../shared/printLine.js';
import { Notes } from '../../shared/run/notes.js';
import { endingOf, streamIdOf, type Note, type RunIdentity, type RunOrders } from '../../shared/run/runProtocol.js';
import type { Settings } from '../../shared/settings.js';
import { appExited, appStarting, endingInWords, NEVER_READY, READY_WITHIN_MS } from './absence.js';
import { socketIn } from './appLine.js';
import { Arrivals } from './arrivals.js';
import type { Command } from './command.js';
import { CommandLog } from './commandLog.js';
import { OutputPipes } from './outputPipes.js';
import { endProcesses, kill, leftBehind, treesOf, waitForEnd } from './processTree.js';
import { restartApp } from './restart.js';
import { signalFromShell } from './signals.js';
import { Starts } from './starts.js';

/** For a slow reader of the output, once `run` has been told to end. */
const LAST_OUTPUT_MS = 1000;

/** The part of `run` that holds the port: it follows the app's starts and ends, and answers in between. */
export class Supervisor implements Keeper {
  readonly gateway: Gateway;
  readonly orders: Pick<RunOrders, 'gateway' | 'notesFile' | 'terminal'>;
  readonly pipes?: OutputPipes;
  private readonly log: CommandLog;
  private readonly notes: Notes<Note>;
  private readonly arrivals: Arrivals;
  private command?: Command;
  private readonly starts: Starts;
  /** False until this start of the command has had an app. */
  private hasHadApp = false;
  /** The requests to restart that are under way, and those of them that still wait for the app to quit. */
  private readonly restarts = new Set<Incoming>();
  private readonly quitting = new Set<Incoming>();
  private startingAnew?: Promise<void>;
  private isEnding = false;
  private endingBlocked?: Promise<void>;
  private readonly warnings = new Set<string>();

  constructor(
    readonly identity: RunIdentity,
    folder: string,
    /** It stays after the command has ended. */
    readonly keeps: boolean,
  ) {
    const gateway = (this.gateway = new Gateway(this));
    const log = (this.log = new CommandLog(gateway));
    this.starts = new Starts(gateway);
    this.notes = new Notes(join(folder, 'notes'), (note) => this.onNote(note));
    this.pipes = OutputPipes.open(folder, (text) => {
      // They say which of these lines main has logged too.
      this.notes.read();
      log.add(text);
    });
    this.arrivals = new Arrivals(gateway, {
      onAdopted: (app) => this.follow(app),
      readNotes: () => this.notes.read(),
      endBlocked: (app) => void this.endBlocked(app),
    });
    const terminal = this.pipes ? undefined : [1, 2].map(streamIdOf);
    this.orders = { gateway: socketIn(folder, 'gateway'), notesFile: this.notes.path, terminal };
  }

  /** While it is, the command's end is not that of `run`. */
  get isRestarting(): boolean {
    return this.restarts.size > 0 && !this.isEnding;
  }

  async open(command: Command, { token, redact = {} }: Settings): Promise<void> {
    const { gateway } = this;
    this.command = command.on('ended', () => {
      this.catchUp();
      const start = this.starts.latest;
      const ending = endingOf(...(command.ending ?? [null, null]));
      if (start?.app.facts.pid === command.lastPid) this.starts.noteEnding(command.lastPid, ending);
      else if (start && this.hasHadApp && !isAlive(start.app.facts.pid)) start.ending ??= signalFromShell(ending);
      gateway.announceChange();
    });
    gateway.token = gateway.ownToken = token;
    gateway.redactor.add(redact);
    await this.arrivals.open(this.orders.gateway);
  }

  /** If it is busy, the app's start tries again and says so. */
  takePort(chosenPort: number | undefined): void {
    const folder = process.cwd();
    void this.gateway.held.open({ name: basename(folder), appPath: folder, pid: process.pid }, { chosenPort });
  }

  facts(): RunFacts {
    return this.starts.facts();
  }

  absence(): ReturnType<Keeper['absence']> {
    const isCommandOver = this.command?.ending !== undefined && !this.startingAnew;
    const isComing = this.startingAnew || (this.starts.isRelaunching && this.keeps && !this.isEnding);
    const hasExited = !this.gateway.liveApp && !isComing && (this.hasHadApp || isCommandOver);
    return {
      state: hasExited ? 'app-exited' : 'app-starting',
      isFinal: hasExited && isCommandOver && this.quitting.size === 0,
    };
  }

  async explainAbsence(lost?: LinkedApp): Promise<Failure> {
    const { gateway, command } = this;
    if (!lost && this.absence().state === 'app-starting') {
      this.catchUp();
      return appStarting(gateway.liveApp, this.log.lastLines(), this.starts.latest !== undefined);
    }
    const start = lost || this.hasHadApp ? this.starts.of((lost ?? gateway.app)?.facts.pid) : undefined;
    const app = start && { ...start, ending: await this.starts.endingOf(start) };
    this.catchUp();
    const ending = this.restarts.size > 0 && !this.absence().isFinal ? undefined : command?.ending;
    const exit = {
      app,
      command: ending && endingOf(...ending),
      runEnds: ending && (this.isEnding ? 'told-to' : this.keeps ? undefined : 'not-kept'),
      output: this.log.lastLines(),
    } as const;
    return appExited(exit, gateway.logs, start?.firstLog ?? gateway.logs.buffer.cursor);
  }

  catchUp(): void {
    this.pipes?.drain();
    this.notes.read();
  }

  async restart(request: Incoming): Promise<Answer> {
    this.restarts.add(request);
    this.quitting.add(request);
    try {
      // Once the app has quit, what it started can no longer be told from a stranger.
      const earlier = await this.processes();
      return await restartApp(this.gateway, request, () => {
        this.quitting.delete(request);
        return (this.startingAnew ??= this.startAnew(earlier));
      });
    } finally {
      this.restarts.delete(request);
      this.quitting.delete(request);
      this.gateway.announceChange();
    }
  }

  /** `run` has been asked to end. An app that is blocked at this moment cannot act on the signal. */
  async beginToEnd(): Promise<void> {
    this.isEnding = true;
    this.gateway.announceChange();
    const app = await this.gateway.settledApp();
    if (app?.isBlocked) this.endingBlocked = this.endBlocked(app);
  }

  /** Says how the app has ended, unless it has simply quit. */
  async report(): Promise<void> {
    const start = this.starts.latest;
    if (!start || !this.hasHadApp || this.isEnding || (!start.app.isGone && isAlive(start.app.facts.pid))) return;
    const ending = await this.starts.endingOf(start);
    if (ending.code !== 0) printLine('warn', `${start.app.facts.name} ${endingInWords(ending)}.`);
  }

  async close(): Promise<void> {
    await this.endingBlocked;
    await this.gateway.close();
    this.catchUp();
    this.notes.close();
    const written = this.pipes?.finish() ?? Promise.resolve();
    await (this.isEnding ? new Deadline(LAST_OUTPUT_MS).wait(written) : written);
  }

  hangUp(): void {
    this.arrivals.close();
  }

  private follow(app: LinkedApp): void {
    this.starts.add(app);
    this.hasHadApp = true;
    this.log.follow(app);
    const reminder = setTimeout(
      () => !app.isOpen && !app.isSilent && printLine('warn', NEVER_READY),
      2 * READY_WITHIN_MS,
    ).unref();
    app.once('gone', () => clearTimeout(reminder));
  }

  private onNote(note: Note): void {
    if (note.kind === 'say') return this.say(note);
    if (note.kind === 'output') return this.log.add(note.text);
    if (note.kind === 'exit') return this.starts.noteEnding(note.pid, note.ending);
    if (note.message.kind === 'printed') this.log.notePrinted(note.message.text, note.message.recordMessage);
    else this.arrivals.receive(note.pid, note.message);
  }

  /** Each start of the app has the same things to warn of. */
  private say({ level, line }: Extract<Note, { kind: 'say' }>): void {
    if (!this.warnings.has(line)) printLine(level, line);
    if (level === 'warn') this.warnings.add(line);
  }

  /** With what it has started, which it now cannot end itself. */
  private async endBlocked({ facts: { pid } }: LinkedApp): Promise<void> {
    printLine('warn', `Ending process ${pid}, whose main thread is blocked.`);
    this.starts.noteEnding(pid, { signal: 'SIGKILL' });
    const [, ...started] = await treesOf([pid]);
    kill(pid, 'SIGKILL');
    void endProcesses(started);
  }

  /** An app that has been detached from the command is among them too. */
  private async processes(): Promise<number[]> {
    const known = [this.command?.pid, this.gateway.liveApp?.facts.pid];
    return treesOf([
      ...known.filter((pid) => pid !== undefined),
      ...(await leftBehind(basename(dirname(this.notes.path)))),
    ]);
  }

  private async startAnew(earlier: number[]): Promise<void> {
    const { command, gateway } = this;
    const { app } = gateway;
    if (gateway.liveApp?.isBlocked) await this.endBlocked(gateway.liveApp);
    const pids = new Set([...earlier, ...(await this.processes())]);
    // One that is quitting would take a signal as an order to skip its clean-up.
    if (app?.code !== undefined) await waitForEnd([app.facts.pid]);
    await endProcesses([...pids]);
    while (command && !command.ending) await gateway.nextChange();
    app?.end();
    this.catchUp();
    this.log.forgetLastLines();
    this.hasHadApp = false;
    if (!this.isEnding) command?.start();
    this.startingAnew = undefined;
  }
}
