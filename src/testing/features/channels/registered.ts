import type { IpcMain } from 'electron';
import { handlerOf } from '../../core/ipc/invokeHandlers.js';
import type { ChannelName } from '../../core/ipc/ipcCall.js';

/** The app's functions for a channel: its handlers, or its listeners. */
export function functionsOf({ type, channel }: ChannelName, receivers: IpcMain[]): object[] {
  if (type === 'receive') return [];
  return receivers.flatMap((ipc) => (type === 'invoke' ? (handlerOf(ipc, channel) ?? []) : ipc.listeners(channel)));
}
