import { AsyncLocalStorage } from 'node:async_hooks';
import fs from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { orUndefined } from '../../../shared/orUndefined.js';
import { peek } from '../../../shared/values/peek.js';
import type { AnyFunction, Around } from '../../core/dormantHook.js';
import type { Acts } from './acts.js';
import type { OpenFiles } from './openFiles.js';
import type { FileCall, FileHook } from './setup.js';

type End = (error?: string) => void;

export const codeOf = (error: unknown): string => String(peek(error, 'code') ?? 'failed');

const empties = (flags: unknown): boolean =>
  typeof flags === 'number' ? (flags & fs.constants.O_TRUNC) !== 0 : typeof flags === 'string' && flags.includes('w');

/** Tells each call of `fs` that changes a file to the request that it is made for. */
export class FileWatch {
  /** Set within a call, whose own calls are no acts: `rm` unlinks each file, and `writeFile` opens and writes. */
  private readonly isInside = new AsyncLocalStorage<boolean>();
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
        return first == null || typeof first === 'function' ? undefined : write(path ?? fd, true);
      }
      case 'open':
        return empties(second) ? write(first, true) : undefined;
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

  /** Makes the call, in whichever of its three forms, and says how it ends. */
  private follow(original: AnyFunction, self: unknown, args: unknown[], end: End): unknown {
    const { isInside } = this;
    const callback = args.at(-1) as AnyFunction;
    let hasEnded = false;
    const endOnce = (error?: unknown): void => {
      if (!hasEnded) end(error ? codeOf(error) : undefined);
      hasEnded = true;
    };
    const hasCallback = typeof callback === 'function';
    if (hasCallback) {
      args[args.length - 1] = function (this: unknown, ...outcome: unknown[]) {
        endOnce(outcome[0]);
        const goOn = (): unknown => callback.apply(this, outcome);
        // To enter a storage that has been disabled would enable it again.
        return isInside.getStore() ? isInside.run(false, goOn) : goOn();
      };
    }
    const rethrow = (error: unknown): never => {
      endOnce(error);
      throw error;
    };
    try {
      const result = isInside.run(true, () => original.apply(self, args));
      if (result instanceof Promise) return result.then((value: unknown) => (endOnce(), value), rethrow);
      if (!hasCallback) endOnce();
      return result;
    } catch (error) {
      return rethrow(error);
    }
  }

  /** Undefined for what is no file, such as the terminal. */
  private pathOf(target: unknown): string | undefined {
    if (typeof target === 'string') return resolve(target);
    if (target instanceof URL) return fileURLToPath(target);
    if (target instanceof Uint8Array) return resolve(Buffer.from(target).toString());
    if (isHandle(target)) return this.pathOf(target.fd);
    const path = typeof target === 'number' ? this.openFiles.paths.get(target) : undefined;
    // The number may have gone to a pipe since.
    return path !== undefined && fs.fstatSync(target as number).isFile() ? this.pathOf(path) : undefined;
  }
}

const isHandle = (value: unknown): value is { fd: number } => typeof peek(value, 'datasync') === 'function';
