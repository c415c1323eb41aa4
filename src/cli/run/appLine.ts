import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { END_ORDER } from '../../shared/run/runProtocol.js';

export const socketIn = (folder: string, name: string): string =>
  process.platform === 'win32' ? `\\\\.\\pipe\\${basename(folder)}-${name}` : join(folder, name);

/** The socket on which `run` hears from each Electron that has loaded the hook. A connection lasts as long as its app. */
export class AppLine {
  readonly folder = mkdtempSync(join(tmpdir(), 'dev-harness-'));
  readonly socket = socketIn(this.folder, 'run');
  private readonly server = createServer((connection) => this.accept(connection));
  private readonly pids = new Map<Socket, number | undefined>();
  readonly startedFile = join(this.folder, 'started');

  get hasStarted(): boolean {
    return existsSync(this.startedFile);
  }

  async open(): Promise<void> {
    await once(this.server.listen(this.socket), 'listening');
  }

  /** Of the apps that are still running, once all that has been sent so far is read. */
  async runningPids(): Promise<number[]> {
    // One turn of the event loop each to accept a connection, to read it and to see its end.
    for (let turn = 0; turn < 4; turn++) await nextTurn();
    return [...this.pids.values()].filter((pid) => pid !== undefined);
  }

  /** Resolves once these have exited. */
  async untilGone(pids: number[]): Promise<void> {
    const theirs = [...this.pids].filter(([, pid]) => pid !== undefined && pids.includes(pid));
    await Promise.all(theirs.map(([connection]) => new Promise((resolve) => connection.once('close', resolve))));
  }

  /** The files go first: an app that finds them after the line has closed takes it that `run` was killed. */
  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
    this.server.close();
    for (const connection of this.pids.keys()) connection.destroy();
  }

  /** Has each app quit, for where no signal would let it tidy up. */
  async endApps(): Promise<void> {
    await this.runningPids();
    const connections = [...this.pids.keys()];
    await Promise.all(connections.map((connection) => new Promise<void>((sent) => connection.end(END_ORDER, sent))));
  }

  private accept(connection: Socket): void {
    this.pids.set(connection, undefined);
    const lines = createInterface({ input: connection }).on('error', () => {});
    lines.on('line', (line) => this.pids.set(connection, Number(line)));
    const forget = (): boolean => this.pids.delete(connection);
    connection.on('end', forget).on('error', forget);
  }
}
