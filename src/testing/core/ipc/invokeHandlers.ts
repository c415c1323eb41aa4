// The app's invoke handlers. Each is wrapped as it is registered, since Electron may look it up in native code.
import type { IpcMain } from 'electron';
import { isElectronChannel, privateHandlerMap } from '../electronInternals.js';
import type { InvokeHandler } from './ipcCall.js';

export interface HandlerTap {
  /** What Electron gets in the handler's place. */
  wrap(channel: string, handler: InvokeHandler): InvokeHandler;
  /** `callee` is the function that the app has called to register it, which is still running. */
  added(channel: string, callee: (...args: never[]) => unknown): void;
}

const tables = new WeakMap<IpcMain, Map<string, InvokeHandler>>();

/** The app's own function, on an emitter that is tapped. */
export function handlerOf(ipc: IpcMain, channel: string): InvokeHandler | undefined {
  // Some apps delete from the private map.
  return privateHandlerMap(ipc)?.has(channel) === false ? undefined : tables.get(ipc)?.get(channel);
}

export function handledChannels(ipc: IpcMain): string[] {
  return [...(tables.get(ipc)?.keys() ?? [])].filter((channel) => handlerOf(ipc, channel));
}

export function tapHandlers(ipc: IpcMain, { wrap, added }: HandlerTap): void {
  const table = new Map<string, InvokeHandler>();
  tables.set(ipc, table);
  const isApps = (channel: unknown, handler: unknown): boolean =>
    typeof channel === 'string' && typeof handler === 'function' && !isElectronChannel(channel);

  let isRegistering = false;
  /** `store` hands a function to Electron, and may throw. */
  const register = (channel: string, handler: InvokeHandler, store: (stored: InvokeHandler) => void): boolean => {
    if (isRegistering || !isApps(channel, handler)) return (store(handler), false);
    isRegistering = true;
    try {
      store(wrap(channel, handler));
    } finally {
      isRegistering = false;
    }
    table.set(channel, handler);
    return true;
  };

  // Handlers from before the harness, and those of a `handle` that the app took hold of earlier, show only here.
  const map = privateHandlerMap(ipc);
  if (map) {
    const store = map.set.bind(map);
    for (const [channel, handler] of map) register(channel, handler, (stored) => store(channel, stored));
    map.set = function set(channel, handler) {
      if (register(channel, handler, (stored) => store(channel, stored))) added(channel, set);
      return map;
    };
  }

  const { handle: handleItself, removeHandler } = ipc;
  ipc.handle = function handle(channel, handler) {
    if (register(channel, handler, (stored) => handleItself.call(ipc, channel, stored))) added(channel, handle);
  };
  const remove = (channel: string): void => {
    removeHandler.call(ipc, channel);
    table.delete(channel);
  };
  Object.defineProperty(ipc, 'removeHandler', { value: remove, writable: true, configurable: true });
}
