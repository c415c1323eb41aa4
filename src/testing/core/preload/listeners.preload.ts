// Counts the listeners of `ipcRenderer` when asked, and remembers where those were added that may be a leak.
import { contextBridge, ipcRenderer } from 'electron';
import { tell, wrapIpcRenderer } from './ipcRenderer.preload.js';
import { LISTENERS_EVENT, type ListenersMessage, type StackEntry } from './listenersProtocol.js';

/** A stack takes time. Until the first ask it is read only on a channel that has this many, as few do without a leak. */
const CROWDED = 3;

const { apply } = Reflect;
const { stringify } = JSON;
const { get, set } = WeakMap.prototype;
const { listenerCount, listeners, eventNames } = ipcRenderer;

const sites = new WeakMap<object, string>();
let hasBeenAsked = false;

/** A stack shows the frames of one world. This is sent to the page's as text, so it can use nothing from around it. */
function readStack(): StackEntry[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const entryOf = (frame: NodeJS.CallSite): StackEntry => [
    frame.getScriptNameOrSourceURL() ?? '',
    frame.getLineNumber() ?? 0,
    frame.getColumnNumber() ?? 0,
  ];
  try {
    Error.prepareStackTrace = (_error, frames) => frames.map(entryOf);
    Error.stackTraceLimit = 20;
    const { stack } = new Error();
    // The first is this function's own.
    return Array.isArray(stack) ? (stack as StackEntry[]).slice(1) : [];
  } catch {
    return [];
  } finally {
    Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  }
}

function noteSite(channel: unknown, listener: unknown): void {
  if (!hasBeenAsked && apply(listenerCount, ipcRenderer, [channel]) < CROWDED) return;
  try {
    const page: unknown = process.contextIsolated ? contextBridge.executeInMainWorld({ func: readStack }) : [];
    apply(set, sites, [listener, stringify({ preload: readStack(), page })]);
  } catch {
    // The listener is still counted.
  }
}

function answer(event: Event): void {
  hasBeenAsked = true;
  const groups: ListenersMessage['groups'] = [];
  const channels = apply(eventNames, ipcRenderer, []);
  for (let index = 0; index < channels.length; index++) {
    const channel = channels[index];
    if (typeof channel !== 'string') continue;
    const bySite = { __proto__: null } as unknown as Record<string, ListenersMessage['groups'][number]>;
    const all = apply(listeners, ipcRenderer, [channel]);
    for (let each = 0; each < all.length; each++) {
      const site = (apply(get, sites, [all[each]]) as string | undefined) ?? '';
      (bySite[site] ??= groups[groups.length] = { channel, site, count: 0 }).count++;
    }
  }
  tell({ kind: 'listeners', id: String((event as CustomEvent).detail), groups });
}

export function watchListeners(): void {
  addEventListener(LISTENERS_EVENT, answer);
  wrapIpcRenderer(['on', 'addListener', 'prependListener', 'once'], (args, proceed) => {
    const result = proceed();
    noteSite(args[0], args[1]);
    return result;
  });
}
