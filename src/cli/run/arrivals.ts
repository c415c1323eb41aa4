import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { Deadline } from '../../shared/deadline.js';
import type { Gateway } from '../../shared/gateway/gateway.js';
import { LinkedApp } from '../../shared/gateway/linkedApp.js';
import { socketLink } from '../../shared/gateway/links.js';
import type { AppFacts, Body, FromApp, FromProbe, Link, ToApp, ToProbe } from '../../shared/gateway/protocol.js';
/** How long a new start waits for the one before it to end. */
const SUCCESSION_MS = 3000;
/** For the thread that reads the stack, which has a limit of its own. */
const PROBE_PATIENCE_MS = 1500;

interface Hooks {
  onAdopted(app: LinkedApp): void;
  onPrinted(text: string): void;
  endBlocked(app: LinkedApp): void;
}

/** Takes the links of the Electrons that the command starts, and decides which of them has the port. */
export class Arrivals {
  private readonly server = createServer((socket) => this.accept(socket));
  private readonly sockets = new Set<Socket>();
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

  private accept(socket: Socket): void {
    const link = socketLink<ToApp | ToProbe, FromApp | FromProbe>(socket);
    this.sockets.add(socket);
    let receive = (message: FromApp | FromProbe, _body?: Body): void => {
      if (message.kind === 'hello') receive = this.meetApp(message.facts, link, socket) as typeof receive;
      else if (message.kind === 'probe') receive = this.meetProbe(message.pid, link, socket) as typeof receive;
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
    return (message) => message.kind === 'stack' && onStack(message.stack);
  }

  private meetApp(
    facts: AppFacts,
    link: Link<ToApp, unknown>,
    socket: Socket,
  ): (message: FromApp, body?: Body) => void {
    const app = new LinkedApp(facts, link.send, async () => this.probes.get(facts.pid)?.());
    socket.once('close', () => app.end());
    // What it says while it waits for its turn.
    let early: [FromApp, Body?][] | undefined = [];
    const adopt = (): void => {
      this.gateway.adopt(app);
      this.hooks.onAdopted(app);
      for (const [message, body] of early ?? []) app.receive(message, body);
      early = undefined;
    };
    if (this.gateway.app?.isGone !== false) adopt();
    else void this.waitForTurn(app, adopt);
    return (message, body) => {
      if (message.kind === 'printed') this.hooks.onPrinted(message.text);
      else if (early && message.kind !== 'beat') early.push([message, body]);
      else app.receive(message, body);
    };
  }

  /** A second copy, or another app, serves itself on a port of its own. */
  private async waitForTurn(app: LinkedApp, adopt: () => void): Promise<void> {
    let patience = new Deadline(SUCCESSION_MS);
    let ended: LinkedApp | undefined;
    while (!app.isGone) {
      const holder = this.gateway.app as LinkedApp;
      if (holder.isGone) return adopt();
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
