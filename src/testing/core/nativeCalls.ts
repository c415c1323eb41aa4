// The calls that hand something to the desktop. The main process and the preload both watch them.
import type { Clipboard, Shell } from 'electron';
import { messageOf } from '../../ipc/envelope.js';
import { clip } from '../../shared/values/json.js';
import { peek } from '../../shared/values/peek.js';
import type { Around, DormantHook } from './dormantHook.js';

export type NativeCall =
  | { kind: 'notification'; title?: string; body?: string }
  | { kind: 'shell'; op: string; url?: string; path?: string }
  | { kind: 'clipboard'; op: string; length?: number; text?: string; selection?: boolean };

type Describe = (args: unknown[], self: unknown) => NativeCall;
export type NativeHook = DormantHook<Describe>;

/** Hears that a call begins. What it returns hears that the call has ended, and why if it has failed. */
export type BeginNative = (call: NativeCall) => ((error?: string) => void) | undefined;

/** More than is shown, since a secret is known by its whole shape. */
const MAX_KEPT_LENGTH = 10_000;

export const textIn = (value: unknown): string | undefined =>
  typeof value === 'string' ? clip(value, MAX_KEPT_LENGTH) : undefined;

export const clipboardCall = (op: string, text: unknown, selection?: boolean): NativeCall => ({
  kind: 'clipboard',
  op,
  length: typeof text === 'string' ? text.length : undefined,
  text: textIn(text),
  selection: selection || undefined,
});

export const notificationCall = (title: unknown, body: unknown): NativeCall => ({
  kind: 'notification',
  title: textIn(title),
  body: textIn(body),
});

/** From Electron 44 a page has no `clipboard`, and Linux's selection is an object in place of a last argument. */
export function coverNativeCalls(hook: NativeHook, shell: Shell, clipboard: Clipboard | undefined): void {
  for (const op of Object.keys(shell)) {
    const field = op === 'openExternal' ? 'url' : 'path';
    if (!op.startsWith('read')) hook.cover(shell, op, ([target]) => ({ kind: 'shell', op, [field]: textIn(target) }));
  }
  for (const holder of [clipboard, peek(clipboard, 'selection') as object | undefined]) {
    for (const op of Object.keys(holder ?? {})) {
      if (op !== 'clear' && !op.startsWith('write')) continue;
      hook.cover(holder as object, op, (args) => {
        const given = args[op === 'writeBookmark' || op === 'writeBuffer' ? 1 : 0];
        const text = op === 'write' ? peek(given, 'text') : op === 'clear' ? undefined : given;
        return clipboardCall(op, text, holder !== clipboard || (args.at(-1) === 'selection' && text !== 'selection'));
      });
    }
  }
}

export const tellingNativeCalls =
  (begin: BeginNative): Around<Describe> =>
  (describe, original, self, args) => {
    let end: ReturnType<BeginNative>;
    try {
      end = begin(describe(args, self));
    } catch {
      // What is wrong with the call is Electron's to say.
    }
    if (!end) return original.apply(self, args);
    // `openPath` tells of a failure by a message, and `writeShortcutLink` by false.
    const pass = (value: unknown): unknown => (end(value === false ? 'failed' : textIn(value) || undefined), value);
    const rethrow = (error: unknown): never => {
      end(messageOf(error));
      throw error;
    };
    try {
      const result = original.apply(self, args);
      return result instanceof Promise ? result.then(pass, rethrow) : pass(result);
    } catch (error) {
      return rethrow(error);
    }
  };
