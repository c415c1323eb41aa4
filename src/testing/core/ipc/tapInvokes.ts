import type { IpcMain, IpcMainInvokeEvent } from 'electron';
import { isFromPage } from '../electronInternals.js';
import { trafficOf } from './attribution.js';
import { tapHandlers } from './invokeHandlers.js';
import { isFailureValue, type Interception, type InvokeHandler } from './ipcCall.js';
import type { IpcTap } from './ipcTap.js';
import { watchReply } from './unclonableResults.js';

export function tapInvokes(tap: IpcTap, ipc: IpcMain): void {
  const wrap =
    (channel: string, own: InvokeHandler): InvokeHandler =>
    (event, ...args) =>
      record(tap, channel, own, event, args);
  tapHandlers(tap, ipc, wrap);
}

function record(tap: IpcTap, channel: string, own: InvokeHandler, event: IpcMainInvokeEvent, args: unknown[]): unknown {
  // An app can get hold of a wrapped handler, and call it from another.
  if (!isFromPage(event) || tap.callOf(event)) return own(event, ...args);
  const call = tap.begin('invoke', channel, event, args);
  const onUnclonable = (error: unknown): void => {
    tap.fail(call, 'threw', error);
    if (call.scope) trafficOf(call.scope).onStranded?.(call);
  };

  const handler = call.interception ? intercepted(call.interception, own) : own;
  let result: Promise<unknown>;
  try {
    // Electron wraps the result in a promise too. Handing it this one keeps a thenable from running twice.
    result = Promise.resolve(call.within ? call.within(() => handler(event, ...args)) : handler(event, ...args));
  } catch (error) {
    result = Promise.reject(error);
  }
  result.then(
    (value) => {
      call.result = value;
      if (isFailureValue(value)) tap.fail(call, 'declined', value);
      tap.end(call);
      watchReply(typeof value === 'symbol' || Object(value) === value ? { channel, onUnclonable } : undefined);
    },
    (error: unknown) => {
      tap.fail(call, 'threw', error);
      tap.end(call);
      watchReply(undefined);
    },
  );
  return result;
}

function intercepted({ hold, replace }: Interception, own: InvokeHandler): InvokeHandler {
  return async (event, ...args) => {
    if (hold) await new Promise<void>(hold);
    return replace ? replace(own) : own(event, ...args);
  };
}
