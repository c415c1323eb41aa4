// The app's invoke handlers. Each is wrapped as it is registered, since Electron may look it up in native code.
import type { IpcMain } from 'electron';
import { isElectronChannel, privateHandlerMap } from '../electronInternals.js';
import type { InvokeHandler } from './ipcCall.js';
import type { IpcTap } from './ipcTap.js';

const tables = new WeakMap<IpcMain, Map<string, InvokeHandler>>();

/** The app's own function, on an emitter that is tapped. */
export function handlerOf(ipc: IpcMain, channel: string): InvokeHandler | undefined {
  // Some apps delete from the private map.
  return privateHandlerMap(ipc)?.has(channel) === false ? undefined : tables.get(ipc)?.get(channel);
}

export function handledChannels(ipc: IpcMain): string[] {
  return [...(tables.get(ipc)?.keys() ?? [])].filter((channel) => handlerOf(ipc, channel));
}

/** `wrap` makes what Electron gets in a handler's place. */
export function tapHandlers(
  tap: IpcTap,
  ipc: IpcMain,
  wrap: (channel: string, handler: InvokeHandler) => InvokeHandler,
): void {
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
      if (register(channel, handler, (stored) => store(channel, stored))) tap.emit('handlerAdded', ipc, channel, set);
      return map;
    };
  }

  const { handle: handleItself, removeHandler } = ipc;
  ipc.handle = function handle(channel, handler) {
    if (register(channel, handler, (stored) => handleItself.call(ipc, channel, stored)))
      tap.emit('handlerAdded', ipc, channel, handle);
  };
  const remove = (channel: string): void => {
    removeHandler.call(ipc, channel);
    table.delete(channel);
  };
  Object.defineProperty(ipc, 'removeHandler', { value: remove, writable: true, configurable: true });
}
