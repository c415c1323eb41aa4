// Runs in every page, before the app's own preload. The build bundles it to a string.
//
// It adds no global, and takes orders from the main process alone. Without isolation it shares the page's built-ins,
// which the page can replace. So `ipcRenderer` and a call's channel pass only through built-ins that were taken here.
import { contextBridge, ipcRenderer, type IpcRendererEvent } from 'electron';
import { wrapIpcRenderer } from './ipcRendererMethods.preload.js';
import { beginTurn, followMarks } from './marks.preload.js';
import { OWN_CHANNEL, type DirectCall, type DirectOutcome, type MarkedPush } from './preloadProtocol.js';
import { tell } from './tell.preload.js';
import { newUserOf, watchAssigned, watchedCopy } from './watchFunctions.preload.js';

const { apply } = Reflect;
const { hasOwn } = Object;
const { parse } = JSON;
const { now } = Date;
const { slice } = String.prototype;
const { invoke, send } = ipcRenderer;

async function makeCall({ mark, type, channel, notAfter }: DirectCall, args: unknown[]): Promise<DirectOutcome> {
  if (now() > notAfter) return { kind: 'expired' };
  beginTurn(mark);
  try {
    return { kind: 'value', value: await apply(type === 'invoke' ? invoke : send, ipcRenderer, [channel, ...args]) };
  } catch (error) {
    return { kind: 'threw', value: error };
  }
}

/** In `emit` and not by a listener, which the app could see, or remove with `removeAllListeners()`. */
function takeOrders(): void {
  let markedPush: MarkedPush | undefined;
  wrapIpcRenderer(['emit'], (message, proceed) => {
    const name = message[0];
    // A bridge may let the page call `emit`, but the page cannot supply this sender.
    if (typeof name !== 'string' || (message[1] as IpcRendererEvent | undefined)?.sender !== ipcRenderer)
      return proceed();
    if (markedPush?.next === name) beginTurn(markedPush.mark);
    markedPush = undefined;
    if (apply(slice, name, [0, OWN_CHANNEL.length]) !== OWN_CHANNEL) return proceed();

    const order = parse(apply(slice, name, [OWN_CHANNEL.length])) as DirectCall & MarkedPush;
    if (hasOwn(order, 'next')) markedPush = order;
    else
      void (async () =>
        tell({ kind: 'reply', id: order.id, outcome: await makeCall(order, message[2] as unknown[]) }))();
    return true;
  });
}

function watchChannelUse(): void {
  wrapIpcRenderer(['invoke', 'send', 'sendSync', 'postMessage', 'on', 'addListener'], (args, proceed) => {
    const channel = args[0];
    const path = typeof channel === 'string' && newUserOf(channel);
    if (path) tell({ kind: 'uses', path, channel });
    return proceed();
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
  followMarks();
  watchChannelUse();
  watchWhatIsExposed();
  tell({ kind: 'hello' });
}
