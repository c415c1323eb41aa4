import { Deadline } from '../../shared/deadline.js';
import type { Gateway } from '../../shared/gateway/gateway.js';
import type { LinkedApp } from '../../shared/gateway/linkedApp.js';
import type { Ending, ExitCause, RunFacts } from '../../shared/gateway/protocol.js';

/** For the parent of a main that has died to say how. */
const ENDING_PATIENCE_MS = 300;
/** For Electron to start an app again. */
const RELAUNCH_PATIENCE_MS = 5000;

export interface Start {
  app: LinkedApp;
  /** The logs' cursor before its first entry. */
  firstLog: number;
  endedAt?: number;
  ending?: Ending;
  wasBlocked?: true;
  cause?: ExitCause;
  relaunches?: true;
}

/** The last two starts of the app, and how they have ended. */
export class Starts {
  latest?: Start;
  private previous?: Start;

  constructor(private readonly gateway: Gateway) {}

  add(app: LinkedApp): void {
    const { logs } = this.gateway;
    const start: Start = { app, firstLog: logs.buffer.cursor };
    [this.previous, this.latest] = [this.latest, start];
    app.on('mayExit', (cause) => (start.cause = cause)).on('relaunching', () => (start.relaunches = true));
    app.once('gone', () => {
      start.endedAt = Date.now();
      if (start.relaunches) setTimeout(() => this.giveUpOnRelaunch(start), RELAUNCH_PATIENCE_MS).unref();
      if (app.isBlocked) start.wasBlocked = true;
      if (app.code !== undefined) return void (start.ending ??= { code: app.code });
      const msg = `The main process (pid ${app.facts.pid}) has crashed or been killed.`;
      logs.add({ level: 'fatal', source: 'main', msg, fields: { kind: 'crash' } });
    });
  }

  /** The last one has asked Electron to start it again, and has quit. */
  get isRelaunching(): boolean {
    return this.latest?.relaunches === true && this.latest.app.code !== undefined;
  }

  of(pid: number | undefined): Start | undefined {
    return [this.latest, this.previous].find((start) => start?.app.facts.pid === pid);
  }

  noteEnding(pid: number | undefined, ending: Ending): void {
    const start = this.of(pid);
    if (start) start.ending = ending;
    this.gateway.announceChange();
  }

  /** For one whose process is gone. Its link closes, and its parent tells, at about the same time. */
  async endingOf(start: Start): Promise<Ending> {
    const patience = new Deadline(ENDING_PATIENCE_MS, Date.now() - (start.endedAt ?? Date.now()));
    while (!(start.ending && start.app.isGone) && !patience.passed) await this.gateway.nextChange(patience);
    return start.ending ?? {};
  }

  facts(): RunFacts {
    const { app, endedAt = 0, ending, wasBlocked } = this.previous ?? {};
    return { previous: app && { pid: app.facts.pid, endedAt: new Date(endedAt).toISOString(), ...ending, wasBlocked } };
  }

  private giveUpOnRelaunch(start: Start): void {
    start.relaunches = undefined;
    this.gateway.announceChange();
  }
}
