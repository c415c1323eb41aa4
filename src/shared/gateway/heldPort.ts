import type { Server } from 'node:http';
import pLimit from 'p-limit';
import { messageOf } from '../../ipc/envelope.js';
import { addRecord, forgetDeadApps, removeRecord, type AppRecord } from '../apps/appRecords.js';
import type { RunIdentity } from '../run/runProtocol.js';
import { listen, type Listening } from './listen.js';
import { Neighbours } from './neighbours.js';
import type { PortOrder, ToApp } from './protocol.js';

type Lines = Extract<ToApp, { kind: 'opened' }>['lines'];

/** The gateway's port, and its record in the list of running apps. */
export class HeldPort {
  private listening?: Listening;
  private record?: AppRecord;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly createServer: () => Server,
    private readonly run?: RunIdentity,
  ) {}

  get port(): number | undefined {
    return this.listening?.port;
  }

  /** Takes a port, or moves to one that has been chosen since. It returns what the person should be told. */
  open({ name, appPath, pid }: Omit<AppRecord, 'port'>, { chosenPort, lastPort }: PortOrder): Promise<Lines> {
    return this.inTurn(async (): Promise<Lines> => {
      if (chosenPort && chosenPort !== this.port) await this.release();
      try {
        const wish = { chosenPort, lastPort, neighbours: new Neighbours(appPath) };
        this.listening ??= await listen(this.createServer, wish);
      } catch (error) {
        return [['warn', `Not started: ${messageOf(error)}`]];
      }
      const { port, moved } = this.listening;
      const address = `${name} is at http://localhost:${port}${moved && !chosenPort ? ` (${moved})` : ''}`;
      return [...this.list({ name, appPath, pid }), ['log', address]];
    });
  }

  /** Says which app has the port now. */
  list(app: Omit<AppRecord, 'port'>): Lines {
    if (!this.listening) return [];
    const old = this.record;
    this.record = { ...app, port: this.listening.port, run: this.run };
    try {
      addRecord(this.record);
    } catch (error) {
      return [['warn', `ls will not list this app: ${messageOf(error)}`]];
    }
    if (old && old.pid !== app.pid) removeRecord(old);
    forgetDeadApps();
    return [];
  }

  /** Refuses new connections, and leaves those that there are. */
  stopAccepting(): void {
    for (const server of this.listening?.servers ?? []) server.close();
  }

  close(): Promise<void> {
    return this.inTurn(() => this.release());
  }

  private async release(): Promise<void> {
    const { servers = [] } = this.listening ?? {};
    if (this.record) removeRecord(this.record);
    this.record = this.listening = undefined;
    await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve).closeAllConnections())));
  }
}
