import type { IpcMain, IpcMainInvokeEvent } from 'electron';
import { isFromPage, onUnclonableResult, wrapInvokeHandlers, type InvokeHandler } from '../electronInternals.js';
import type { IpcCall } from './ipcCall.js';
import type { Recorder } from './recorder.js';

export function recordInvokes(recorder: Recorder, ipc: IpcMain): void {
  wrapInvokeHandlers(
    ipc,
    (channel, handler) =>
      (event, ...args) =>
        record(recorder, channel, handler, event, args),
  );
}

function record(
  recorder: Recorder,
  channel: string,
  own: InvokeHandler,
  event: IpcMainInvokeEvent,
  args: unknown[],
): unknown {
  if (!isFromPage(event)) return own(event, ...args);
  const call = recorder.begin('invoke', channel, event, args);
  watchReply(recorder, call, event);

  const handler = call.cause?.isWithdrawn ? refuse : call.fault ? call.fault.around(own) : own;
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
      if (isDeclined(value)) recorder.fail(call, 'declined', value);
      recorder.end(call);
    },
    (error: unknown) => {
      recorder.fail(call, 'threw', error);
      recorder.end(call);
    },
  );
  return result;
}

function refuse(): never {
  throw new Error('The harness has reported this call as not run.');
}

/** Apart from `record`, whose closures hold the payload: Electron keeps this one until a full collection. */
function watchReply(recorder: Recorder, call: IpcCall, event: IpcMainInvokeEvent): void {
  onUnclonableResult(event, (error) => {
    recorder.fail(call, 'threw', error);
    recorder.emit('unclonable', call);
  });
}

function isDeclined(value: unknown): boolean {
  try {
    return (value as { ok?: unknown } | null | undefined)?.ok === false;
  } catch {
    return false;
  }
}
