import { ipcMain, type IpcMain, type IpcMainEvent } from 'electron';
import { logHandlerError } from '../../../main/handlers.js';
import { isFromPage, listenerCount, uncaughtErrorOpensDialog } from '../electronInternals.js';
import { OWN_CHANNEL } from '../preload/preloadProtocol.js';
import type { Interception, IpcCall } from './ipcCall.js';
import type { IpcTap } from './ipcTap.js';

/** Electron emits one message on the frame's, the page's and last the global emitter. It counts once. */
export function tapSends(tap: IpcTap, ipc: IpcMain): void {
  const emit = ipc.emit.bind(ipc) as (channel: string | symbol, ...args: unknown[]) => boolean;
  const isLast = ipc === ipcMain;

  /** `emit` throws away what an async listener returns, which is the only way to know when it has finished. */
  const emitAndFollow = ({ channel, scope }: IpcCall, emitted: unknown[]): boolean => {
    if (!scope?.isFollowed) return emit(channel, ...emitted);
    const listeners = ipc.rawListeners(channel);
    for (const listener of listeners) tap.emit('listenerReturned', scope, Reflect.apply(listener, ipc, emitted));
    return listeners.length > 0;
  };

  const deliver = (call: IpcCall, event: IpcMainEvent, emitted: unknown[]): boolean => {
    try {
      const heard = call.within ? call.within(() => emitAndFollow(call, emitted)) : emit(call.channel, ...emitted);
      if (call.scope) call.result = event.returnValue;
      if (isLast) tap.end(call);
      return heard;
    } catch (error) {
      tap.fail(call, 'threw', error);
      tap.end(call);
      // The caller gets this error in the reply. Thrown on, it would be reported again as an error box.
      if (!call.within || !uncaughtErrorOpensDialog()) throw error;
      logHandlerError(call.channel, error);
      if (!call.fromHarness) tap.emit('contained', call);
      return true;
    }
  };

  const intercept = (call: IpcCall, { hold, replace }: Interception, event: IpcMainEvent, emitted: unknown[]): true => {
    const proceed = (): void => {
      if (!replace) return void deliver(call, event, emitted);
      if (!isLast) return;
      try {
        call.result = replace();
      } catch (error) {
        tap.fail(call, 'threw', error);
      }
      // A page that has used `sendSync` stands still until it has this.
      event.returnValue = call.result;
      tap.end(call);
    };
    if (hold) hold(proceed);
    else proceed();
    return true;
  };

  ipc.emit = (channel: string | symbol, ...emitted: unknown[]) => {
    const [event, ...args] = emitted;
    if (typeof channel !== 'string' || !isFromPage(event)) return emit(channel, ...emitted);
    if (channel === OWN_CHANNEL) return ipc === event.sender.ipc && tap.hearPreload(event, args[0]);
    const call =
      tap.callOf(event) ?? (listenerCount(ipc, channel) > 0 ? tap.begin('send', channel, event, args) : undefined);
    if (!call && isLast) tap.miss('send', channel, event, args);
    // The app may pass an event on to another channel's listeners itself.
    if (call?.type !== 'send' || call.channel !== channel) return emit(channel, ...emitted);
    return call.interception ? intercept(call, call.interception, event, emitted) : deliver(call, event, emitted);
  };
}
