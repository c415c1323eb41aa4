// Runs in every page, before the app's own preload. The build bundles it to a string.
//
// It adds no global, and takes orders from the main process alone. Without isolation it shares the page's built-ins,
// which the page can replace. So `ipcRenderer` and a call's channel pass only through built-ins that were taken here.
import { contextBridge, ipcRenderer, type IpcRendererEvent } from 'electron';
import { wrapIpcRenderer } from './ipcRendererMethods.preload.js';
import {
  MARK_EVENT,
  OWN_CHANNEL,
  type DirectCall,
  type DirectOutcome,
  type PreloadMessage,
} from './preloadProtocol.js';
import { newUserOf, watchAssigned, watchedCopy } from './watchFunctions.preload.js';

const { apply } = Reflect;
const { parse } = JSON;
const { now } = Date;
const { slice } = String.prototype;
const { invoke, send, postMessage } = ipcRenderer;

function tell(message: PreloadMessage): void {
  apply(postMessage, ipcRenderer, [OWN_CHANNEL, message]);
}

async function makeCall({ type, channel, notAfter }: DirectCall, args: unknown[]): Promise<DirectOutcome> {
  if (now() > notAfter) return { kind: 'expired' };
  try {
    return { kind: 'value', value: await apply(type === 'invoke' ? invoke : send, ipcRenderer, [channel, ...args]) };
  } catch (error) {
    return { kind: 'threw', value: error };
  }
}

/** In `emit` and not by a listener, which the app could see, or remove with `removeAllListeners()`. */
function takeOrders(): void {
  wrapIpcRenderer(['emit'], (_method, message) => {
    const name = message[0];
    if (typeof name !== 'string' || apply(slice, name, [0, OWN_CHANNEL.length]) !== OWN_CHANNEL) return false;
    // A bridge may let the page call `emit`, but the page cannot supply this sender.
    if ((message[1] as IpcRendererEvent | undefined)?.sender !== ipcRenderer) return false;
    const call = parse(apply(slice, name, [OWN_CHANNEL.length])) as DirectCall;
    void (async () => tell({ kind: 'reply', id: call.id, outcome: await makeCall(call, message[2] as unknown[]) }))();
    return true;
  });
}

function watchChannelUse(): void {
  let mark = '';
  addEventListener(MARK_EVENT, (event) => (mark = String((event as CustomEvent).detail)));

  wrapIpcRenderer(['invoke', 'send', 'sendSync', 'postMessage', 'on', 'addListener'], (method, args) => {
    const channel = args[0];
    if (typeof channel !== 'string') return false;
    const path = newUserOf(channel);
    if (path) tell({ kind: 'uses', path, channel });
    if (mark && method !== 'on' && method !== 'addListener') tell({ kind: 'mark', mark, channel });
    return false;
  });
}

function watchWhatIsExposed(): void {
  if (process.contextIsolated) {
    const { exposeInMainWorld } = contextBridge;
    contextBridge.exposeInMainWorld = (name, api) => exposeInMainWorld(name, watchedCopy(api, name));
    return;
  }
  const before = new Set(Object.keys(window));
  // It comes after every preload, an ES module too, and before the page's first script.
  (process as NodeJS.EventEmitter).once('document-start', () => {
    const names = Object.keys(window).filter((name) => !before.has(name));
    watchAssigned(window, names);
    tell({ kind: 'assigned', names });
  });
}

if (process.isMainFrame) {
  takeOrders();
  watchChannelUse();
  watchWhatIsExposed();
  tell({ kind: 'hello' });
}
