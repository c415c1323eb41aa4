import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { isAlive } from '../../shared/apps/appRecords.js';
import { Deadline } from '../../shared/deadline.js';
import type { Gateway } from '../../shared/gateway/gateway.js';
import { LinkedApp } from '../../shared/gateway/linkedApp.js';
import { socketLink } from '../../shared/gateway/links.js';
import type {
  AppFacts,
  Body,
  FromApp,
  FromProbe,
  Greeting,
  Link,
  ToApp,
  ToProbe,
} from '../../shared/gateway/protocol.js';
/** How long a new start waits for the one before it to end. */
const SUCCESSION_MS = 3000;
/** For the thread that reads the stack, which has a limit of its own. */
const PROBE_PATIENCE_MS = 1500;

const LOOK_EVERY_MS = 50;

interface Arrival {
  receive(message: FromApp, body?: Body): void;
  attach(link: Link<ToApp, unknown>, socket: Socket): Arrival['receive'];
}

interface Hooks {
  onAdopted(app: LinkedApp): void;
  readNotes(): void;
  endBlocked(app: LinkedApp): void;
}

/** Takes the links of the Electrons that the command starts, and decides which of them has the port. */
export class Arrivals {
  private readonly server = createServer((socket) => this.accept(socket));
  private readonly sockets = new Set<Socket>();
  private readonly apps = new Map<number, Arrival>();
  private readonly probes = new Map<number, () => Promise<string[] | undefined>>();

  constructor(
    private readonly gateway: Gateway,
    private readonly hooks: Hooks,
  ) {}

  async open(path: string): Promise<void> {
    await once(this.server.listen(path), 'listening');
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  /** For what an app has sent in a note. */
  receive(pid: number, message: FromApp): void {
    if (message.kind === 'hello') this.apps.set(pid, this.meetApp(message.facts));
    else this.apps.get(pid)?.receive(message);
  }

  private accept(socket: Socket): void {
    const link = socketLink<ToApp | ToProbe, Greeting>(socket);
    this.sockets.add(socket);
    let receive: (message: Greeting, body?: Body) => void = ({ kind, pid }) => {
      // Its first words are in the notes.
      this.hooks.readNotes();
      const next = kind === 'probe' ? this.meetProbe(pid, link, socket) : this.apps.get(pid)?.attach(link, socket);
      if (next) receive = next as unknown as typeof receive;
      else socket.destroy();
    };
    link.listen(
      (message, body) => receive(message, body),
      () => this.sockets.delete(socket),
    );
  }

  private meetProbe(pid: number, link: Link<ToProbe, unknown>, socket: Socket): (message: FromProbe) => void {
    let onStack: (stack?: string[]) => void;
    this.probes.set(pid, () => {
      link.send({ kind: 'where' });
      return new Deadline(PROBE_PATIENCE_MS).wait(new Promise<string[] | undefined>((resolve) => (onStack = resolve)));
    });
    socket.once('close', () => this.probes.delete(pid));
    return (message) => onStack(message.stack);
  }

  private meetApp(facts: AppFacts): Arrival {
    const unsent: Parameters<LinkedApp['send']>[] = [];
    let send: LinkedApp['send'] = (...message) => void unsent.push(message);
    const app = new LinkedApp(
      facts,
      (message, body) => send(message, body),
      async () => this.probes.get(facts.pid)?.(),
    );
    const end = (): void => (this.hooks.readNotes(), app.end());
    // Until it has a socket, nothing else tells of its end.
    const timer = setInterval(() => isAlive(facts.pid) || end(), LOOK_EVERY_MS).unref();
    app.once('gone', () => (clearInterval(timer), this.apps.delete(facts.pid)));

    // What it says while it waits for its turn.
    let early: [FromApp, Body?][] | undefined = [];
    const adopt = (): void => {
      this.gateway.adopt(app);
      this.hooks.onAdopted(app);
      for (const [message, body] of early ?? []) app.receive(message, body);
      early = undefined;
    };
    const receive = (message: FromApp, body?: Body): void =>
      early && message.kind !== 'beat' ? void early.push([message, body]) : app.receive(message, body);
    if (!this.gateway.liveApp) adopt();
    else void this.waitForTurn(app, adopt);
    return {
      receive,
      attach(link, socket) {
        clearInterval(timer);
        send = link.send;
        for (const message of unsent.splice(0)) send(...message);
        socket.once('close', end);
        return receive;
      },
    };
  }

  /** A second copy, or another app, serves itself on a port of its own. */
  private async waitForTurn(app: LinkedApp, adopt: () => void): Promise<void> {
    let patience = new Deadline(SUCCESSION_MS);
    let ended: LinkedApp | undefined;
    while (!app.isGone) {
      const holder = this.gateway.liveApp;
      if (!holder) return adopt();
      if (holder.facts.appPath !== app.facts.appPath) break;
      if (holder.isBlocked && ended !== holder) {
        // It could not act on the signal that the dev server has sent it.
        this.hooks.endBlocked((ended = holder));
        patience = new Deadline(SUCCESSION_MS);
      }
      if (patience.passed) break;
      await this.gateway.nextChange(patience);
    }
    app.send({ kind: 'alone' });
  }
}
