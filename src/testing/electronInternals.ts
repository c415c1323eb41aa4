// Everything that rests on Electron's private fields or differs between its versions.
import {
  Menu,
  type App,
  type IpcMain,
  type IpcMainEvent,
  type IpcMainInvokeEvent,
  type WebContents,
  type WebFrameMain,
} from 'electron';
import { wrapEmit } from './listeners.js';

export type InvokeHandler = (event: IpcMainInvokeEvent, ...args: unknown[]) => unknown;

/** Electron registers these on `ipcMain` for its own use (seen in 41). */
const isElectronChannel = (channel: string): boolean => channel.startsWith('IMPORT_SHARED_TEXTURE_');

const EMITTER_EVENTS = new Set(['newListener', 'removeListener']);

// A handler map's own methods are wrapped below.
const { get, has } = Map.prototype;

function invokeHandlers(ipc: IpcMain): Map<string, InvokeHandler> {
  return (ipc as IpcMain & { _invokeHandlers: Map<string, InvokeHandler> })._invokeHandlers;
}

export function handlerOf(ipc: IpcMain, channel: string): InvokeHandler | undefined {
  const handler = get.call(invokeHandlers(ipc), channel) as InvokeHandler | undefined;
  return handler && typeof channel === 'string' && !isElectronChannel(channel) ? handler : undefined;
}

export function handledChannels(ipc: IpcMain): string[] {
  return [...invokeHandlers(ipc).keys()].filter((channel) => handlerOf(ipc, channel));
}

export function listenerCount(ipc: IpcMain, channel: string): number {
  if (EMITTER_EVENTS.has(channel)) return 0;
  // Electron adds one `error` listener, so that a message of that name cannot throw.
  return Math.max(0, ipc.listenerCount(channel) - (channel === 'error' ? 1 : 0));
}

export function listenedChannels(ipc: IpcMain): string[] {
  return ipc.eventNames().filter((name): name is string => typeof name === 'string' && listenerCount(ipc, name) > 0);
}

/** Electron looks a handler up for each call, so wrapping the look-up covers earlier and later registrations alike. */
export function wrapInvokeHandlers(
  ipc: IpcMain,
  wrap: (channel: string, handler: InvokeHandler) => InvokeHandler,
): void {
  const handlers = invokeHandlers(ipc);
  handlers.get = (channel) => {
    const handler = handlerOf(ipc, channel);
    return handler ? wrap(channel, handler) : (get.call(handlers, channel) as InvokeHandler | undefined);
  };
}

/** `handle` and `handleOnce` end here, however the app got hold of them. `callee` is on the stack for the listener. */
export function onHandlerAdded(
  ipc: IpcMain,
  listener: (channel: string, callee: (...args: never[]) => unknown) => void,
): void {
  const handlers = invokeHandlers(ipc);
  const add = handlers.set.bind(handlers);
  handlers.set = function set(channel, handler) {
    // `handle` has just asked whether the name is taken, which was no call.
    missedChannel = undefined;
    listener(channel, set);
    return add(channel, handler);
  };
}

// For an invoke, Electron asks the page's emitter for a handler, and straight after that `ipcMain`.
let missedChannel: string | undefined;

/** A page's half of `onUnhandledInvoke`. */
export function noteMissedInvokes({ ipc }: WebContents): void {
  const handlers = invokeHandlers(ipc);
  handlers.has = (channel) => {
    if (has.call(handlers, channel)) return true;
    missedChannel = channel;
    return false;
  };
}

/** Only a handler gets to see a call's arguments, so one stands in, and fails as Electron would have. */
export function onUnhandledInvoke(
  ipcMain: IpcMain,
  listener: (channel: string, event: IpcMainInvokeEvent, args: unknown[]) => void,
): void {
  const handlers = invokeHandlers(ipcMain);
  const lookUp = handlers.get.bind(handlers);
  let unhandled: string | undefined;
  handlers.has = (channel) => {
    const isCall = missedChannel === channel;
    missedChannel = undefined;
    if (has.call(handlers, channel)) return true;
    unhandled = isCall ? channel : undefined;
    return isCall;
  };
  handlers.get = (channel) => {
    if (unhandled === undefined || unhandled !== channel) return lookUp(channel);
    unhandled = undefined;
    return (event, ...args) => {
      listener(channel, event, args);
      throw new Error(`No handler registered for '${channel}'`);
    };
  };
}

/** The app may emit on `ipcMain` itself, with anything or nothing in the event's place. */
export function isFromPage(event: unknown): event is IpcMainEvent & IpcMainInvokeEvent {
  const { type, sender } = Object(event) as Partial<IpcMainEvent>;
  return type === 'frame' && sender !== undefined;
}

/** By its source text. The app's handler is the one function in its innermost scope. */
export const isHandleOnceWrapper = (source: string): boolean =>
  /^\(\w,\.\.\.\w\)=>\(this\.removeHandler\(/.test(source);

/** `webContents.send`, `event.reply` and the frame's own methods all end here. */
export function framePrototype(): WebFrameMain {
  const { _linkedBinding } = process as unknown as {
    _linkedBinding(name: string): { WebFrameMain: { prototype: WebFrameMain } };
  };
  return _linkedBinding('electron_browser_web_frame_main').WebFrameMain.prototype;
}

type PageInternals = WebContents & {
  _getPreloadScript?(): { filePath: string } | null | undefined;
  getLastWebPreferences?(): { nodeIntegration?: boolean } | null;
};

export function preloadPathOf(contents: PageInternals): string | undefined {
  return contents._getPreloadScript?.()?.filePath;
}

/** Whether the app has given this page a way to IPC: a preload of its own, or Node. */
export function isWired(contents: PageInternals): boolean {
  return Boolean(preloadPathOf(contents) || contents.getLastWebPreferences?.()?.nodeIntegration);
}

/** Electron's default app sets the path last, after the name and `defaultApp`, and then loads the app's main file. */
export function beforeAppLoads(app: App, listener: () => void): void {
  const internals = app as App & { setAppPath(path: string): void };
  const { setAppPath } = internals;
  internals.setAppPath = (path) => {
    internals.setAppPath = setAppPath;
    internals.setAppPath(path);
    listener();
  };
}

/** When a result cannot be cloned, 36 rejects the page's promise, but 41 leaves it pending for good. */
export function onUnclonableResult(event: IpcMainInvokeEvent, listener: (error: unknown) => void): void {
  const replyChannel = (event as { _replyChannel?: { sendReply(reply: unknown): unknown } })._replyChannel;
  if (!replyChannel) return;
  const { sendReply } = replyChannel;
  replyChannel.sendReply = (reply) => {
    try {
      return sendReply.call(replyChannel, reply);
    } catch (error) {
      listener(error);
      throw error;
    }
  };
}

/** For `alert()` and `confirm()`. `answer` returns the choice, or undefined to have the dialog shown as usual. */
export function takePageDialogs(
  contents: WebContents,
  answer: (method: 'alert' | 'confirm', message: string) => boolean | undefined,
): void {
  wrapEmit(contents, (name, args, emit) => {
    if (name !== '-run-dialog') return emit();
    const [{ dialogType, messageText }, reply] = args as [
      { dialogType: string; messageText: string },
      (accepted: boolean, text: string) => void,
    ];
    const choice = dialogType === 'alert' || dialogType === 'confirm' ? answer(dialogType, messageText) : undefined;
    if (choice === undefined) return emit();
    reply(choice, '');
    return true;
  });
}

let menuHolds = 0;
let runMenuCommand: unknown;

/** Keeps Electron from running the items of any menu, until the result is called. */
export function holdMenuCommands(): () => void {
  const menus = Menu.prototype as { _executeCommand?: unknown };
  if (menuHolds++ === 0) [runMenuCommand, menus._executeCommand] = [menus._executeCommand, () => {}];
  return () => {
    if (--menuHolds === 0) menus._executeCommand = runMenuCommand;
  };
}

export const UNCAUGHT_ERROR_TITLE = 'A JavaScript error occurred in the main process';

/** Electron's own listener opens a modal error box, which blocks the main process, unless the app has one too. */
export function uncaughtErrorOpensDialog(): boolean {
  return process.listenerCount('uncaughtException') <= 1;
}
