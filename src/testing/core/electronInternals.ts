// What rests on Electron's private fields, events and wording. docs/compatibility.md says what each was checked against.
import type { App, IpcMain, IpcMainEvent, IpcMainInvokeEvent, Session, WebContents } from 'electron';
import { wrapEmit } from './listeners.js';
import { OWN_CHANNEL } from './preload/preloadProtocol.js';

/** Electron registers these on `ipcMain` for its own use (seen in 41). */
export const isElectronChannel = (channel: string): boolean => channel.startsWith('IMPORT_SHARED_TEXTURE_');

/** Those of Electron's own renderer code, which have an emitter of their own. */
const INTERNAL_INVOKE = /^(?:BROWSER_GET|GUEST_VIEW_MANAGER|INSPECTOR|IMPORT_SHARED_TEXTURE)_[A-Z_]+$/;

const NOT_CHANNELS = new Set(['newListener', 'removeListener', OWN_CHANNEL]);

export function privateHandlerMap(ipc: IpcMain): Map<string, Parameters<IpcMain['handle']>[1]> | undefined {
  const map = (ipc as { _invokeHandlers?: unknown })._invokeHandlers;
  return map instanceof Map ? map : undefined;
}

export function listenerCount(ipc: IpcMain, channel: string): number {
  if (NOT_CHANNELS.has(channel)) return 0;
  // Electron adds one `error` listener, so that a message of that name cannot throw.
  return Math.max(0, ipc.listenerCount(channel) - (channel === 'error' ? 1 : 0));
}

export function listenedChannels(ipc: IpcMain): string[] {
  return ipc.eventNames().filter((name): name is string => typeof name === 'string' && listenerCount(ipc, name) > 0);
}

/** Comes for each invoke of the app's pages, handled or not, once Electron has called the handler. */
export function afterEachInvoke(
  session: Session,
  listener: (event: IpcMainInvokeEvent, channel: string, args: unknown[]) => void,
): void {
  (session as NodeJS.EventEmitter).on('-ipc-invoke', (event: unknown, channel: string, args: unknown[]) => {
    if (isFromPage(event) && !INTERNAL_INVOKE.test(channel)) listener(event, channel, args);
  });
}

/** The app may emit on `ipcMain` itself, with anything or nothing in the event's place. */
export function isFromPage(event: unknown): event is IpcMainEvent & IpcMainInvokeEvent {
  const { type, sender } = Object(event) as Partial<IpcMainEvent>;
  return type === 'frame' && sender !== undefined;
}

/** Only the event of a `sendSync` arrives with this property. */
export const isSyncEvent = (event: IpcMainEvent): boolean => Object.hasOwn(event, 'returnValue');

/** Hears what is assigned to `returnValue`, which cannot be read back. False if there is no way to. */
export function watchReturnValue(event: IpcMainEvent, listener: (value: unknown) => void): boolean {
  const { _replyChannel: replyChannel } = event as { _replyChannel?: { sendReply?(value: unknown): unknown } };
  const sendReply = replyChannel?.sendReply;
  if (typeof sendReply !== 'function') return false;
  const set = (value: unknown): unknown => {
    const wasSent = sendReply.call(replyChannel, value);
    listener(value);
    return wasSent;
  };
  // Up to 41 the property is fixed, and its setter calls `sendReply`. A native one does not, but can be replaced.
  return Object.getOwnPropertyDescriptor(event, 'returnValue')?.configurable
    ? Reflect.defineProperty(event, 'returnValue', { get: () => undefined, set })
    : Reflect.set(replyChannel as object, 'sendReply', set);
}

type PageInternals = WebContents & {
  _getPreloadScript?(): { filePath: string } | null | undefined;
  getLastWebPreferences?(): { nodeIntegration?: boolean } | null;
};

export const tellsPreloadPath = (contents: PageInternals): boolean => contents._getPreloadScript !== undefined;

export function preloadPathOf(contents: PageInternals): string | undefined {
  return contents._getPreloadScript?.()?.filePath;
}

/** Whether the app has given this page a way to IPC: a preload of its own, or Node. Undefined if Electron does not say. */
export function isWired(contents: PageInternals): boolean | undefined {
  if (preloadPathOf(contents) || contents.getLastWebPreferences?.()?.nodeIntegration) return true;
  return contents._getPreloadScript && contents.getLastWebPreferences ? false : undefined;
}

/** Electron's default app sets the path last, after the name and `defaultApp`, and then loads the app's main file. */
export function beforeAppLoads(app: App, listener: () => void): void {
  const internals = app as App & { setAppPath(path: string): void };
  const { setAppPath } = internals;
  // If this does not take, the listener is never called, and the caller learns that at `ready`.
  Reflect.set(internals, 'setAppPath', (path: string) => {
    internals.setAppPath = setAppPath;
    internals.setAppPath(path);
    listener();
  });
}

/** What Electron logs when a handler has thrown, and also when it cannot clone the handler's result. */
export const handlerErrorLine = (channel: string): string => `Error occurred in handler for '${channel}':`;

/** For `alert()` and `confirm()`. `answer` returns the choice, or undefined once it has had the dialog shown as usual. */
export function takePageDialogs(
  contents: WebContents,
  answer: (method: 'alert' | 'confirm', message: string, show: () => unknown) => boolean | undefined,
): void {
  if (contents.listenerCount('-run-dialog') === 0) throw new Error('Electron has no listener for -run-dialog');
  wrapEmit(contents, (name, args, emit) => {
    if (name !== '-run-dialog') return emit();
    const [{ dialogType, messageText }, reply] = args as [
      { dialogType: string; messageText: string },
      (accepted: boolean, text: string) => void,
    ];
    if (dialogType !== 'alert' && dialogType !== 'confirm') return emit();
    const choice = answer(dialogType, messageText, emit);
    if (choice !== undefined) reply(choice, '');
    return true;
  });
}

/** What Electron logs, before the stack, when the app's main file has thrown or could not be loaded. */
export const LOAD_ERROR_LINE = 'App threw an error during load';

/** The title that Electron's own listener gives to `dialog.showErrorBox`. */
export const UNCAUGHT_ERROR_TITLE = 'A JavaScript error occurred in the main process';

/** Electron's own listener opens a modal error box, which blocks the main process, unless the app has one too. */
export function uncaughtErrorOpensDialog(): boolean {
  return process.listenerCount('uncaughtException') <= 1;
}
