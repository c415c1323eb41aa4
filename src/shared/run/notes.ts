import { closeSync, fstatSync, ftruncateSync, openSync, readSync, rmSync } from 'node:fs';
import { MIB } from '../limits.js';
import { orUndefined } from '../orUndefined.js';
import { asOwnWork } from '../ownWork.js';

/** Not `fs.watch`: a machine with dev servers often has no watchers left. */
const READ_EVERY_MS = 50;
const EMPTY_AFTER_BYTES = 16 * MIB;

/** Reads a file in which other processes leave their notes. */
export class Notes<Note> {
  private readonly descriptor: number;
  private readonly timer: NodeJS.Timeout;
  private position = 0;

  constructor(
    readonly path: string,
    private readonly onNote: (note: Note) => void,
  ) {
    this.descriptor = asOwnWork(() => openSync(path, 'w+', 0o600));
    this.timer = setInterval(() => this.read(), READ_EVERY_MS).unref();
  }

  read(): void {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(this.descriptor).size - this.position));
    if (bytes.length === 0) return;
    const count = readSync(this.descriptor, bytes, 0, bytes.length, this.position);
    // A note may be half written.
    const end = bytes.subarray(0, count).lastIndexOf('\n') + 1;
    this.position += end;
    if (this.position > EMPTY_AFTER_BYTES && this.position === fstatSync(this.descriptor).size)
      asOwnWork(() => ftruncateSync(this.descriptor, (this.position = 0)));
    for (const line of bytes.toString('utf8', 0, end).split('\n')) {
      const note = orUndefined(() => JSON.parse(line) as Note);
      if (note) this.onNote(note);
    }
  }

  close(): void {
    this.read();
    clearInterval(this.timer);
  }

  /** It cannot be read after this. */
  remove(): void {
    this.close();
    closeSync(this.descriptor);
    asOwnWork(() => rmSync(this.path, { force: true }));
  }
}
