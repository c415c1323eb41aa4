// The calls of `fs` that change a file. The main process and the preload both watch them.
import { peek } from '../../shared/values/peek.js';
import type { AnyFunction, DormantHook } from './dormantHook.js';

/** What a call does to the file that its first argument names, or for `copy` its second. */
export type FileCall = 'write' | 'open' | 'copy' | 'rename' | 'delete' | 'stream' | 'handle' | 'flush';
export type FileOp = 'write' | 'rename' | 'delete';
export type FileHook = DormantHook<[call: FileCall, method: string]>;

/** Is given the error's code, if the call has failed. */
export type End = (error?: string) => void;

const FILE_CALLS: [FileCall, string[]][] = [
  ['write', ['writeFile', 'appendFile', 'truncate', 'write', 'writev', 'ftruncate']],
  ['open', ['open']],
  ['copy', ['copyFile', 'cp', 'link', 'symlink']],
  ['rename', ['rename']],
  ['delete', ['unlink', 'rm', 'rmdir']],
];

export function coverFileCalls(hook: FileHook, fs: { promises: object }): void {
  const { promises } = fs;
  for (const [call, methods] of FILE_CALLS) {
    for (const method of methods) {
      hook.cover(fs, method, [call, method]);
      hook.cover(fs, `${method}Sync`, [call, `${method}Sync`]);
      hook.cover(promises, method, [call, method]);
    }
  }
}

export const codeOf = (error: unknown): string => String(peek(error, 'code') ?? 'failed');

/** Whether opening a file with these flags empties it. */
export const empties = (flags: unknown, truncateBit: number): boolean =>
  typeof flags === 'number' ? (flags & truncateBit) !== 0 : typeof flags === 'string' && flags.includes('w');

/** Makes a call, in whichever of its three forms, and says how it ends. `resume` runs the app's callback. */
export function followCall(
  call: (args: unknown[]) => unknown,
  args: unknown[],
  end: End,
  resume = (goOn: () => unknown): unknown => goOn(),
): unknown {
  let hasEnded = false;
  const endOnce = (error?: unknown): void => {
    if (!hasEnded) end(error ? codeOf(error) : undefined);
    hasEnded = true;
  };
  const rethrow = (error: unknown): never => {
    endOnce(error);
    throw error;
  };
  const callback = args.at(-1) as AnyFunction;
  function onOutcome(this: unknown, ...outcome: unknown[]): unknown {
    endOnce(outcome[0]);
    return resume(() => callback.apply(this, outcome));
  }
  const hasCallback = typeof callback === 'function';
  try {
    const result = call(hasCallback ? args.with(-1, onOutcome) : args);
    if (result instanceof Promise) return result.then((value: unknown) => (endOnce(), value), rethrow);
    if (!hasCallback) endOnce();
    return result;
  } catch (error) {
    return rethrow(error);
  }
}
