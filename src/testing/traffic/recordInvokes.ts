import type { IpcMain, IpcMainInvokeEvent } from 'electron';
import { isFromPage } from '../electronInternals.js';
import { isFailureValue } from './failureValue.js';
import { tapHandlers, type InvokeHandler } from './invokeHandlers.js';
import type { Recorder } from './recorder.js';
import { watchReply } from './unclonableResults.js';

export function recordInvokes(recorder: Recorder, ipc: IpcMain): void {
  tapHandlers(ipc, {
    wrap:
      (channel, handler) =>
      (event, ...args) =>
        record(recorder, channel, handler, event, args),
    added: (channel, callee) => recorder.emit('handlerAdded', ipc, channel, callee),
  });
}

function record(
  recorder: Recorder,
  channel: string,
  own: InvokeHandler,
  event: IpcMainInvokeEvent,
  args: unknown[],
): unknown {
  // An app can get hold of a wrapped handler, and call it from another.
  if (!isFromPage(event) || recorder.callOf(event)) return own(event, ...args);
  const call = recorder.begin('invoke', channel, event, args);
  const onUnclonable = (error: unknown): void => {
    recorder.fail(call, 'threw', error);
    recorder.emit('unclonable', call);
  };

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
      if (isFailureValue(value)) recorder.fail(call, 'declined', value);
      recorder.end(call);
      watchReply(typeof value === 'symbol' || Object(value) === value ? { channel, onUnclonable } : undefined);
    },
    (error: unknown) => {
      recorder.fail(call, 'threw', error);
      recorder.end(call);
      watchReply(undefined);
    },
  );
  return result;
}

function refuse(): never {
  throw new Error('The harness has reported this call as not run.');
}
