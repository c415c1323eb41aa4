// Runs in every page, before the app's own preload. The build bundles it to a string.
//
// It adds no global, and takes orders from the main process alone. Without isolation it shares the page's built-ins,
// which the page can replace. So `ipcRenderer` and a call's channel pass only through built-ins that were taken here.
import { contextBridge } from 'electron';
import { BUILT_IN_NAMES, BUILT_INS_KEY, setAside } from './builtIns.js';
import { reportFetched } from './fetched.preload.js';
import { reportFileChanges } from './files.preload.js';
import { beforeEachCall, tell } from './ipcRenderer.preload.js';
import { watchListeners } from './listeners.preload.js';
import { reportNativeCalls } from './native.preload.js';
import { guardOrders, hideListeners, takeOrders } from './orders.preload.js';
import { watchPasswords } from './passwords.preload.js';
import { followRequests, labelCalls } from './requestIds.preload.js';
import { reportUncaughtInPreload } from './uncaught.page.js';
import { reportUnsent } from './unsent.preload.js';
import { newUserOf, watchedCopy } from './watchFunctions.preload.js';

let isWired = false;

function noteWiring(): void {
  if (!isWired) tell({ kind: 'wired' });
  isWired = true;
}

function watchChannelUse(): void {
  beforeEachCall(['invoke', 'send', 'sendSync', 'postMessage', 'on', 'addListener'], (args) => {
    noteWiring();
    const channel = args[0];
    const path = typeof channel === 'string' && newUserOf(channel);
    if (path) tell({ kind: 'uses', path, channel });
  });
}

function watchWhatIsExposed(): void {
  const { exposeInMainWorld } = contextBridge;
  contextBridge.exposeInMainWorld = (name, api) => {
    noteWiring();
    exposeInMainWorld(name, watchedCopy(api, name));
  };
}

function watchWhatIsAssigned(): void {
  const before = new Set(Object.keys(window));
  let hasLooked = false;
  // It comes after every preload, an ES module too, and before the page's first script.
  (process as NodeJS.EventEmitter).once('document-start', () => {
    hasLooked = true;
    const names = Object.keys(window).filter((name) => !before.has(name));
    if (names.length > 0) noteWiring();
    tell({ kind: 'assigned', names });
  });
  addEventListener('load', () => {
    const isParsed = location.protocol !== 'about:';
    if (isParsed && !hasLooked) tell({ kind: 'degraded', cause: 'Electron does not emit document-start' });
  });
}

function setBuiltInsAside(): void {
  if (process.contextIsolated)
    contextBridge.executeInMainWorld({ func: setAside, args: [BUILT_INS_KEY, BUILT_IN_NAMES] });
  else setAside(BUILT_INS_KEY, BUILT_IN_NAMES);
}

if (process.isMainFrame) {
  const isIsolated = process.contextIsolated;
  takeOrders();
  tell({ kind: 'hello', isIsolated });
  const watchers = isIsolated ? [watchWhatIsExposed, reportUncaughtInPreload] : [guardOrders, watchWhatIsAssigned];
  for (const install of [
    setBuiltInsAside,
    hideListeners,
    followRequests,
    reportUnsent,
    labelCalls,
    watchChannelUse,
    watchPasswords,
    watchListeners,
    reportFetched,
    reportFileChanges,
    reportNativeCalls,
    ...watchers,
  ]) {
    try {
      install();
    } catch (error) {
      tell({ kind: 'degraded', cause: String(error) });
    }
  }
}
