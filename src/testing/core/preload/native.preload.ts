// Reports the notifications, `shell` calls and clipboard writes of a page and its preloads, once that is asked for.
import { clipboard, contextBridge, shell } from 'electron';
import { DormantHook } from '../dormantHook.js';
import type { End } from '../fileCalls.js';
import { clipboardCall, coverNativeCalls, notificationCall, tellingNativeCalls } from '../nativeCalls.js';
import type { NativeCall, NativeHook } from '../nativeCalls.js';
import { watchCopies } from './copies.preload.js';
import { mayWatchModules } from './files.preload.js';
import { tell } from './ipcRenderer.preload.js';
import { WATCH_NATIVE_EVENT } from './preloadProtocol.js';

let lastId = 0;

function begin(call: NativeCall): End {
  const id = ++lastId;
  tell({ kind: 'native', id, call });
  return (error) => tell({ kind: 'native', id, error });
}

/** It is sent to the page's world as text, so it can use nothing from around it. */
function watchWebCalls(
  notified: (title: string, body: string) => void,
  writes: (op: string, text?: string) => End,
): void {
  const { apply, construct, get } = Reflect;
  // A page with no secure context has none.
  const clipboards = (navigator.clipboard && Object.getPrototypeOf(navigator.clipboard)) as Clipboard | undefined;
  for (const op of ['writeText', 'write'] as const) {
    if (!clipboards?.[op]) continue;
    clipboards[op] = new Proxy(clipboards[op], {
      apply(write, self, args: unknown[]) {
        const writing = apply(write, self, args) as Promise<void>;
        const end = writes(op, typeof args[0] === 'string' ? args[0] : undefined);
        return Promise.resolve(writing).then(
          (value) => (end(), value),
          (error: unknown) => {
            end(error instanceof Error ? error.message : 'failed');
            throw error;
          },
        );
      },
    }) as never;
  }
  // A page may have something of its own under this name.
  const { Notification } = globalThis;
  if (typeof Notification !== 'function' || !(Notification.prototype instanceof EventTarget)) return;
  const { prototype } = Notification;
  const watched: typeof Notification = new Proxy(Notification, {
    construct(original, args, kind) {
      const made = construct(original, args, kind === watched ? original : kind) as Notification;
      notified(get(prototype, 'title', made), get(prototype, 'body', made));
      return made;
    },
  });
  if (Reflect.set(globalThis, 'Notification', watched)) Reflect.set(prototype, 'constructor', watched);
}

export function reportNativeCalls(): void {
  const hook: NativeHook = new DormantHook();
  // A preload may hand these functions to the page as it loads.
  if (mayWatchModules()) coverNativeCalls(hook, shell, clipboard);

  const watch = (): void => {
    hook.wake(tellingNativeCalls(begin));
    watchCopies((op, text) => begin(clipboardCall(op, text))());
    const args: Parameters<typeof watchWebCalls> = [
      (title, body) => begin(notificationCall(title, body))(),
      (op, text) => begin(clipboardCall(op, text)),
    ];
    try {
      watchWebCalls(args[0], args[1]);
      if (process.contextIsolated) contextBridge.executeInMainWorld({ func: watchWebCalls, args });
    } catch (error) {
      tell({ kind: 'degraded', cause: String(error) });
    }
  };
  addEventListener(WATCH_NATIVE_EVENT, watch, { once: true });
}
