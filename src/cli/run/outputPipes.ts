import { spawn, spawnSync } from 'node:child_process';
import { constants, openSync, readSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { isatty } from 'node:tty';
import { orUndefined } from '../../shared/orUndefined.js';
import { streamIdOf } from '../../shared/run/runProtocol.js';
const CHUNK_BYTES = 64 * 1024;

/** Output that goes to no terminal passes through `run`, which thereby sees that of every program. */
export class OutputPipes {
  /** For the command's stdout and stderr. */
  readonly descriptors: number[];
  private readonly relays: { drain(): void; finish(): Promise<void> }[] = [];

  /** Undefined where the command should keep the streams of `run`. */
  static open(folder: string, onText: (text: string) => void): OutputPipes | undefined {
    if (process.platform === 'win32' || isatty(1) || isatty(2)) return undefined;
    // One pipe keeps the order of two streams that go to one place.
    const paths = (streamIdOf(1) === streamIdOf(2) ? ['out'] : ['out', 'err']).map((name) => join(folder, name));
    // Node's own pipes are sockets, which a script cannot open as /dev/stderr.
    return spawnSync('mkfifo', paths, { stdio: 'ignore' }).status === 0 ? new OutputPipes(paths, onText) : undefined;
  }

  private constructor(paths: string[], onText: (text: string) => void) {
    const [out, err = out] = paths.map((path, index) => this.relay(path, index + 1, onText)) as [number, number?];
    this.descriptors = [out, err];
  }

  /** Passes on all that has been written so far. */
  drain(): void {
    for (const { drain } of this.relays) drain();
  }

  /** Stops reading, and resolves once all that has been read is written. The rest is the successor's. */
  async finish(): Promise<void> {
    await Promise.all(this.relays.map(({ finish }) => finish()));
  }

  private relay(path: string, target: number, onText: (text: string) => void): number {
    const reading = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writing = openSync(path, 'w');
    const output = (target === 1 ? process.stdout : process.stderr).on('error', () => {});
    const decoder = new StringDecoder();
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    /** False if the reader is behind. One that has gone holds nothing up, so the app outlives the shell that started it. */
    const pass = (length: number): boolean => {
      const chunk = Buffer.from(buffer.subarray(0, length));
      output.write(chunk);
      onText(decoder.write(chunk));
      return !output.writableNeedDrain;
    };
    // With `onread` it keeps no chunks of its own, which `drain` would overtake.
    const options = { fd: reading, writable: false, onread: { buffer, callback: pass } };
    const input = new Socket(options).resume().unref();
    for (const event of ['drain', 'error']) output.on(event, () => input.resume());
    this.relays.push({
      drain: () =>
        void (input.destroyed || output.writableNeedDrain || pass(orUndefined(() => readSync(reading, buffer)) ?? 0)),
      finish: () => new Promise((resolve) => (input.destroy(), output.write('', () => resolve()))),
    });
    // By then the command has been started, and has not had to wait for this.
    setImmediate(startSuccessor, openSync(path, 'r'), target);
    return writing;
  }
}

/**
 * An app can outlive `run`, however that ends. Then this takes a pipe over, or the app's next line would fail.
 * It ends with the pipe's last writer, and not on a signal to the whole group.
 */
function startSuccessor(reading: number, target: number): void {
  const successor = spawn('sh', ['-c', 'trap "" INT TERM HUP QUIT; read _; exec cat <&3'], {
    stdio: ['pipe', target, 'ignore', reading],
  });
  successor.on('error', () => {}).unref();
  (successor.stdin as Socket | null)?.unref();
}
