// Whole, so that in the wrong process this still loads and can say what is wrong.
import * as electron from 'electron';
import { DEFAULT_BRIDGE_NAME, type Bridge, type BridgeGlobal } from '../ipc/bridge.js';
import type { ChannelDefinitions, ChannelType } from '../ipc/channelDefinitions.js';

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- adds the bridge to the existing interface
  interface Window extends BridgeGlobal {}
}

/**
 * Gives the page `window.api.invoke`, `send` and `on`, for the declared channels only.
 *
 * @example
 * import { channels } from './channelDefinitions';
 * exposeBridge(channels);
 */
export function exposeBridge(
  channels: ChannelDefinitions,
  { name = DEFAULT_BRIDGE_NAME }: { name?: string } = {},
): void {
  const { contextBridge, ipcRenderer } = electron;
  if (!ipcRenderer) throw new Error("exposeBridge belongs in a window's preload script, not in the main process.");

  const declared = {
    invoke: new Set(channels.invoke),
    send: new Set(channels.send),
    receive: new Set(channels.receive),
  };
  const requireDeclared = (type: ChannelType, channel: string): void => {
    if (!declared[type].has(channel)) {
      throw new Error(`"${channel}" is not declared. Add it to the ${type} list of defineChannels.`);
    }
  };

  const bridge: Bridge = {
    async invoke(channel, ...args) {
      requireDeclared('invoke', channel);
      return ipcRenderer.invoke(channel, ...args);
    },
    send(channel, ...args) {
      requireDeclared('send', channel);
      ipcRenderer.send(channel, ...args);
    },
    on(channel, listener) {
      requireDeclared('receive', channel);
      // The event stays here: its `sender` would give the page every channel.
      const forward = (_event: unknown, ...args: unknown[]): void => listener(...args);
      ipcRenderer.on(channel, forward);
      return () => void ipcRenderer.removeListener(channel, forward);
    },
  };

  if (process.contextIsolated) contextBridge.exposeInMainWorld(name, bridge);
  else Object.assign(window, { [name]: bridge });
}
