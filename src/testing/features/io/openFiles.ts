import type { FileHandle } from 'node:fs/promises';
import { wrapMethod, type AnyFunction } from '../../core/dormantHook.js';

const isForWriting = (flags: unknown): boolean =>
  typeof flags === 'number' ? (flags & 3) !== 0 : typeof flags === 'string' && flags !== 'r';

/** Which file each descriptor is for. A log is opened as the app starts, and only Linux would tell its path later. */
export class OpenFiles {
  /** As the app gave them. A number that is used again overwrites its old entry, so this stays small. */
  readonly paths = new Map<number, unknown>();
  private hasSeenHandle = false;

  /** Node does not export the class of file handles. `onHandles` gets their prototype, from the first one. */
  constructor(fs: { promises: object }, onHandles: (prototype: object) => void) {
    const { paths } = this;
    wrapMethod(fs, 'openSync', (_, open, self, args) => {
      const fd = open.apply(self, args) as number;
      if (isForWriting(args[1])) paths.set(fd, args[0]);
      return fd;
    });
    wrapMethod(fs, 'open', (_, open, self, args) => {
      const callback = args[args.length - 1] as AnyFunction;
      if (typeof callback === 'function' && isForWriting(args[1])) {
        args[args.length - 1] = (...outcome: [unknown, number]) => {
          if (!outcome[0]) paths.set(outcome[1], args[0]);
          callback(...outcome);
        };
      }
      return open.apply(self, args);
    });
    wrapMethod(fs.promises, 'open', (_, open, self, args) => {
      const opening = open.apply(self, args) as Promise<FileHandle>;
      if (!isForWriting(args[1])) return opening;
      return opening.then((handle) => {
        if (!this.hasSeenHandle) onHandles(Object.getPrototypeOf(handle) as object);
        this.hasSeenHandle = true;
        paths.set(handle.fd, args[0]);
        return handle;
      });
    });
  }
}
