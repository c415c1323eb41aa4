import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RunMessage } from '../testing/attach/runProtocol.js';

/** The socket on which `run` hears from each Electron that has loaded the hook. A connection lasts as long as its app. */
export class AppLine {
  private readonly folder = mkdtempSync(join(tmpdir(), 'dev-harness-'));
  readonly socket =
    process.platform === 'win32' ? join('\\\\.\\pipe', basename(this.folder)) : join(this.folder, 'run');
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

  close(): void {
    this.server.close();
    for (const connection of this.pids.keys()) connection.destroy();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private accept(connection: Socket): void {
    this.pids.set(connection, undefined);
    let unread = '';
    connection.setEncoding('utf8').on('data', (text: string) => {
      const lines = (unread + text).split('\n');
      unread = lines.pop() as string;
      for (const line of lines) this.receive(connection, JSON.parse(line) as RunMessage);
    });
    const forget = (): boolean => this.pids.delete(connection);
    connection.on('end', forget).on('error', forget);
  }

  private receive(connection: Socket, { pid, level, line }: RunMessage): void {
    this.pids.set(connection, pid);
    console[level]('%s', `[dev-harness] ${line}`);
  }
}
