import { AsyncLocalStorage } from 'node:async_hooks';
import { errorMonitor } from 'node:events';
import fs from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { orUndefined } from '../../../shared/orUndefined.js';
import { peek } from '../../../shared/values/peek.js';
import type { AnyFunction, Around } from '../../core/dormantHook.js';
import { codeOf, empties, followCall, type End, type FileCall, type FileHook } from '../../core/fileCalls.js';
import type { Acts } from './acts.js';
import type { OpenFiles } from './openFiles.js';

/** Tells each call of `fs` that changes a file to the request that it is made for. */
export class FileWatch {
  /** Set within a call, whose own calls are no acts: `rm` unlinks each file, and `writeFile` opens and writes. */
  private readonly isInside = new AsyncLocalStorage<boolean>();
  private readonly lastWriters = new WeakMap<object, End>();
  private hasCoveredStreams = false;

  constructor(
    private readonly hook: FileHook,
    private readonly openFiles: OpenFiles,
    private readonly currentActs: () => Acts | undefined,
  ) {}

  start(): void {
    if (!this.hasCoveredStreams) this.coverStreams();
    this.hasCoveredStreams = true;
    this.hook.wake(this.around);
  }

  stop(): void {
    this.hook.sleep();
    this.isInside.disable();
  }

  /** A stream flushes what several callers have written in the context of the first. So its `write` is what counts. */
  private coverStreams(): void {
    const streams = fs.WriteStream.prototype;
    for (const method of ['write', 'end']) this.hook.cover(streams, method, ['stream', method]);
    for (const method of ['_write', '_writev']) this.hook.cover(streams, method, ['flush', method]);
  }

  private readonly around: Around<[FileCall, string]> = ([call, method], original, self, args) => {
    if (this.isInside.getStore()) return original.apply(self, args);
    if (call === 'flush') return this.follow(original, self, args, () => {});
    const acts = this.currentActs();
    const end = acts && orUndefined(() => this.begin(acts, call, method, self, args));
    if (end && call !== 'stream') return this.follow(original, self, args, end);
    end?.();
    return original.apply(self, args);
  };

  /** Undefined if the call changes no file. */
  private begin(
    acts: Acts,
    call: FileCall,
    method: string,
    self: unknown,
    [first, second]: unknown[],
  ): End | undefined {
    const write = (target: unknown, isStep: boolean): End | undefined => {
      const path = this.pathOf(target);
      return path === undefined ? undefined : acts.beginFile('write', path, { isStep });
    };
    switch (call) {
      case 'write':
        return write(first, typeof first === 'number' || isHandle(first));
      case 'handle':
        return write(self, true);
      case 'stream': {
        const { path, fd } = self as { path?: unknown; fd?: unknown };
        if (first == null || typeof first === 'function') return undefined;
        const end = write(path ?? fd, true);
        if (end) this.onFailure(self as fs.WriteStream, end);
        return end;
      }
      case 'open':
        return empties(second, fs.constants.O_TRUNC) ? write(first, true) : undefined;
      case 'copy':
        return write(second, false);
    }
    const path = this.pathOf(first);
    if (path === undefined) return undefined;
    if (call === 'rename') return acts.beginFile(call, path, { to: this.pathOf(second) });
    // With `force`, it succeeds where there is nothing to delete.
    const isIdle = method.startsWith('rm') && peek(second, 'force') && !fs.lstatSync(path, { throwIfNoEntry: false });
    return isIdle ? () => {} : acts.beginFile('delete', path, {});
  }

  /** A stream fails later, and tells its last writer. */
  private onFailure(stream: fs.WriteStream, end: End): void {
    const { lastWriters } = this;
    if (!lastWriters.has(stream))
      stream.once(errorMonitor as never, (error: unknown) =>
        orUndefined(() => lastWriters.get(stream)?.(codeOf(error))),
      );
    lastWriters.set(stream, end);
  }

  private follow(original: AnyFunction, self: unknown, args: unknown[], end: End): unknown {
    const { isInside } = this;
    return followCall(
      (given) => isInside.run(true, () => original.apply(self, given)),
      args,
      end,
      // To enter a storage that has been disabled would enable it again.
      (goOn) => (isInside.getStore() ? isInside.run(false, goOn) : goOn()),
    );
  }

  /** Undefined for what is no file, such as the terminal. */
  private pathOf(target: unknown): string | undefined {
    if (typeof target === 'string') return resolve(target);
    if (target instanceof URL) return fileURLToPath(target);
    if (target instanceof Uint8Array) return resolve(Buffer.from(target).toString());
    if (isHandle(target)) return this.pathOf(target.fd);
    const path = typeof target === 'number' ? this.openFiles.paths.get(target) : undefined;
    // The number may have gone to a pipe since.
    return path !== undefined && fs.fstatSync(target as number, { bigint: true }).isFile()
      ? this.pathOf(path)
      : undefined;
  }
}

const isHandle = (value: unknown): value is { fd: number } => typeof peek(value, 'datasync') === 'function';
