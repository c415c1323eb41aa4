// Whole, so that in the wrong process this still loads and can say what is wrong.
import * as electron from 'electron';
import type { IpcMain, IpcMainEvent, IpcMainInvokeEvent } from 'electron';
import { fail, messageOf, toEnvelope } from '../ipc/envelope.js';
import type { Channel } from '../ipc/register.js';
import { registeringAs, registry } from './registry.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as in Electron's own types
type Handler<Event> = (event: Event, ...args: any[]) => unknown;

/**
 * Like `ipcMain.handle`, but the page always gets an envelope: a throw becomes `RUNTIME`.
 * Returns a function that removes the handler.
 *
 * @example
 * instrumentedHandleEnvelope('get-app-version', () => app.getVersion());
 */
export function instrumentedHandleEnvelope(
  channel: Channel<'invoke'>,
  handler: Handler<IpcMainInvokeEvent>,
): () => void {
  const ipcMain = requireMainProcess();
  const enveloped: Handler<IpcMainInvokeEvent> = async (event, ...args) => {
    try {
      const value = await handler(event, ...args);
      registry.onReturned?.(event, value);
      return toEnvelope(value);
    } catch (error) {
      report(channel, event, error);
      return fail('RUNTIME', messageOf(error));
    }
  };
  registry.originals.set(enveloped, handler);
  registeringAs(instrumentedHandleEnvelope, () => ipcMain.handle(channel, enveloped));

  let registered = true;
  return () => {
    // A second call must not take away a newer handler of the same channel.
    if (!registered) return;
    registered = false;
    ipcMain.removeHandler(channel);
    registry.definitions.delete(channel);
  };
}

/**
 * Like `ipcMain.on`, but a throw or rejection is logged instead of going uncaught.
 * Returns a function that removes the listener.
 *
 * @example
 * instrumentedOn('save-hotkeys', (event, hotkeys) => settings.save(hotkeys));
 */
export function instrumentedOn(channel: Channel<'send'>, listener: Handler<IpcMainEvent>): () => void {
  const ipcMain = requireMainProcess();
  const guarded = async (event: IpcMainEvent, ...args: unknown[]): Promise<void> => {
    try {
      await listener(event, ...args);
    } catch (error) {
      report(channel, event, error);
    }
  };
  registry.originals.set(guarded, listener);
  registeringAs(instrumentedOn, () => ipcMain.on(channel, guarded));
  return () => void ipcMain.removeListener(channel, guarded);
}

function requireMainProcess(): IpcMain {
  if (!electron.ipcMain)
    throw new Error("Handlers belong in Electron's main process, not in a preload, a page or plain Node.");
  return electron.ipcMain;
}

/** The line that Electron prints for an unwrapped handler, so that catching the error hides nothing. */
export function logHandlerError(channel: string, error: unknown): void {
  console.error("Error occurred in handler for '%s':", channel, error);
}

function report(channel: string, event: object, error: unknown): void {
  logHandlerError(channel, error);
  registry.onCaught?.(event, error);
}
