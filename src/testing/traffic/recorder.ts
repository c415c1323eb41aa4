import { app, ipcMain, webContents, type IpcMain, type IpcMainEvent, type WebContents } from 'electron';
import { EventEmitter } from 'node:events';
import { logHandlerError } from '../../main/handlers.js';
import { registry } from '../../main/registry.js';
import {
  listenerCount,
  onUnclonableResult,
  uncaughtErrorOpensDialog,
  wrapInvokeHandlers,
  type InvokeHandler,
} from '../electronInternals.js';

export type CallType = 'invoke' | 'send';

/** `error` is what was thrown, or for `declined` the `ok: false` value that was returned. */
export interface CallFailure {
  kind: 'threw' | 'declined';
  error: unknown;
}

/** One message from a page to a handler, whoever sent it. */
export interface IpcCall {
  readonly type: CallType;
  readonly channel: string;
  readonly window: number;
  readonly args: unknown[];
  readonly startedAt: number;
  /** Set once the handler has finished. */
  ms?: number;
  failure?: CallFailure;
  /** Set by whoever knows that the harness sent this call. */
  fromHarness?: boolean;
}

/** The one place that sees IPC traffic. `failed` fires at most once a call, before or after `ended`. */
export class Recorder extends EventEmitter<{
  started: [IpcCall];
  ended: [IpcCall];
  failed: [IpcCall];
  unclonable: [IpcCall];
}> {
  private readonly watched = new WeakSet<IpcMain>();
  private readonly callsByEvent = new WeakMap<object, IpcCall>();

  start(): void {
    this.watch(ipcMain);
    for (const contents of webContents.getAllWebContents()) this.watch(contents.ipc);
    app.on('web-contents-created', (_event, contents) => this.watch(contents.ipc));
    registry.onCaught = (event, error) => {
      const call = this.callsByEvent.get(event);
      if (call) this.fail(call, 'threw', error);
    };
  }

  watch(ipc: IpcMain): void {
    if (this.watched.has(ipc)) return;
    this.watched.add(ipc);
    wrapInvokeHandlers(ipc, (channel, handler) => this.recordInvoke(channel, handler));
    this.recordSends(ipc);
  }

  private recordInvoke(channel: string, handler: InvokeHandler): InvokeHandler {
    return (event, ...args) => {
      if (!isFromPage(event)) return handler(event, ...args);
      const call = this.begin('invoke', channel, event, args);
      onUnclonableResult(event, (error) => {
        this.fail(call, 'threw', error);
        this.emit('unclonable', call);
      });

      // Electron wraps the result in a promise too. Handing it this one keeps a thenable from running twice.
      const result = new Promise((resolve) => resolve(handler(event, ...args)));
      result.then(
        (value) => {
          if (isDeclined(value)) this.fail(call, 'declined', value);
          this.end(call);
        },
        (error: unknown) => {
          this.fail(call, 'threw', error);
          this.end(call);
        },
      );
      return result;
    };
  }

  /** Electron emits one message on the frame's, the page's and last the global emitter. It counts once. */
  private recordSends(ipc: IpcMain): void {
    const emit = ipc.emit.bind(ipc) as (channel: string | symbol, ...args: unknown[]) => boolean;
    ipc.emit = (channel: string | symbol, ...emitted: unknown[]) => {
      const [event, ...args] = emitted;
      if (typeof channel !== 'string' || !isFromPage(event)) return emit(channel, ...emitted);
      const call =
        this.callsByEvent.get(event) ??
        (listenerCount(ipc, channel) > 0 ? this.begin('send', channel, event, args) : undefined);
      // The app may pass an event on to another channel's listeners itself.
      if (call?.type !== 'send' || call.channel !== channel) return emit(channel, ...emitted);

      try {
        const heard = emit(channel, ...emitted);
        if (ipc === ipcMain) this.end(call);
        return heard;
      } catch (error) {
        this.fail(call, 'threw', error);
        this.end(call);
        // The caller gets this error in the reply. A modal box would freeze the app before the reply is sent.
        if (!call.fromHarness || !uncaughtErrorOpensDialog()) throw error;
        logHandlerError(channel, error);
        return true;
      }
    };
  }

  private begin(type: CallType, channel: string, event: { sender: WebContents }, args: unknown[]): IpcCall {
    const call: IpcCall = { type, channel, window: event.sender.id, args, startedAt: performance.now() };
    this.callsByEvent.set(event, call);
    this.emit('started', call);
    return call;
  }

  private end(call: IpcCall): void {
    if (call.ms !== undefined) return;
    call.ms = performance.now() - call.startedAt;
    this.emit('ended', call);
  }

  private fail(call: IpcCall, kind: CallFailure['kind'], error: unknown): void {
    if (call.failure) return;
    call.failure = { kind, error };
    this.emit('failed', call);
  }
}

/** The app may emit on `ipcMain` itself, with anything or nothing in the event's place. */
function isFromPage(event: unknown): event is IpcMainEvent {
  const { type, sender } = Object(event) as Partial<IpcMainEvent>;
  return type === 'frame' && sender !== undefined;
}

function isDeclined(value: unknown): boolean {
  try {
    return (value as { ok?: unknown } | null | undefined)?.ok === false;
  } catch {
    return false;
  }
}
