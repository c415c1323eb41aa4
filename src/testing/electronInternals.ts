// Everything that rests on Electron's private fields or differs between its versions.
import type { IpcMain, IpcMainInvokeEvent, WebContents } from 'electron';

export type InvokeHandler = (event: IpcMainInvokeEvent, ...args: unknown[]) => unknown;

/** Electron registers these on `ipcMain` for its own use (seen in 41). */
const OWN_CHANNEL = /^IMPORT_SHARED_TEXTURE_/;

function invokeHandlers(ipc: IpcMain): Map<string, InvokeHandler> {
  return (ipc as IpcMain & { _invokeHandlers: Map<string, InvokeHandler> })._invokeHandlers;
}

export function handles(ipc: IpcMain, channel: string): boolean {
  return invokeHandlers(ipc).has(channel) && !OWN_CHANNEL.test(channel);
}

export function handledChannels(ipc: IpcMain): string[] {
  return [...invokeHandlers(ipc).keys()].filter((channel) => handles(ipc, channel));
}

export function listenerCount(ipc: IpcMain, channel: string): number {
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
  const lookUp = handlers.get.bind(handlers);
  handlers.get = (channel) => {
    const handler = lookUp(channel);
    return handler && !OWN_CHANNEL.test(channel) ? wrap(channel, handler) : handler;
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

/** For `alert()` and `confirm()`. The page's scripts stand still until a person answers. */
export function onPageDialog(contents: WebContents, listener: () => void): void {
  (contents as NodeJS.EventEmitter).on('-run-dialog', listener);
}

/** Electron's own listener opens a modal error box, which blocks the main process, unless the app has one too. */
export function uncaughtErrorOpensDialog(): boolean {
  return process.listenerCount('uncaughtException') <= 1;
}
