import {
  app,
  ipcMain,
  webContents,
  type IpcMain,
  type IpcMainEvent,
  type IpcMainInvokeEvent,
  type WebContents,
} from 'electron';
import { EventEmitter } from 'node:events';
import { logHandlerError } from '../../main/handlers.js';
import { registry } from '../../main/registry.js';
import { now } from '../clock.js';
import {
  framePrototype,
  listenerCount,
  noteMissedInvokes,
  onUnclonableResult,
  onUnhandledInvoke,
  uncaughtErrorOpensDialog,
  wrapInvokeHandlers,
  type InvokeHandler,
} from '../electronInternals.js';
import { OWN_CHANNEL, type PreloadMessage } from '../preload/preloadProtocol.js';

export type CallType = 'invoke' | 'send';

/** `error` is what was thrown, or for `declined` the `ok: false` value that was returned. */
export interface CallFailure {
  kind: 'threw' | 'declined';
  error: unknown;
}

/** A message from a page that nothing handled. */
export interface UnhandledCall {
  readonly type: CallType;
  readonly channel: string;
  readonly window: number;
}

/** One message from the main process to a page. */
export interface Push {
  channel: string;
  args: unknown[];
  /** The function that the app called, which is still running. */
  callee: (...args: never[]) => unknown;
}

/** One message from a page to a handler, whoever sent it. */
export interface IpcCall extends UnhandledCall {
  readonly args: unknown[];
  readonly startedAt: number;
  /** Set once the handler has finished. */
  ms?: number;
  failure?: CallFailure;
  /** Set by whoever knows that the harness sent this call. */
  fromHarness?: boolean;
  /** What a listener that expects `sendSync` has answered to a plain send. */
  returnValue?: unknown;
  /** Called once the handler has finished without a failure. */
  onSuccess?(): void;
}

/** The one place that sees IPC traffic. `failed` fires at most once a call, before or after `ended`. */
export class Recorder extends EventEmitter<{
  started: [IpcCall];
  ended: [IpcCall];
  failed: [IpcCall];
  unclonable: [IpcCall];
  unhandled: [UnhandledCall];
  pushed: [Push];
  watching: [IpcMain];
  fromPreload: [window: number, PreloadMessage];
}> {
  /** Each sees a call before `started`, to set `fromHarness`. They are here only while the harness waits for one. */
  readonly claimers = new Set<(call: IpcCall) => void>();
  private readonly watched = new WeakSet<IpcMain>();
  private readonly callsByEvent = new WeakMap<object, IpcCall>();

  start(): void {
    this.watch(ipcMain);
    onUnhandledInvoke(ipcMain, (channel, window) => this.emit('unhandled', { type: 'invoke', channel, window }));
    for (const contents of webContents.getAllWebContents()) this.watchPage(contents);
    app.on('web-contents-created', (_event, contents) => this.watchPage(contents));
    this.recordPushes();
    registry.onCaught = (event, error) => {
      const call = this.callsByEvent.get(event);
      if (call) this.fail(call, 'threw', error);
    };
  }

  watch(ipc: IpcMain): void {
    if (this.watched.has(ipc)) return;
    this.watched.add(ipc);
    wrapInvokeHandlers(
      ipc,
      (channel, handler) =>
        (event, ...args) =>
          this.recordInvoke(channel, handler, event, args),
    );
    this.recordSends(ipc);
    this.emit('watching', ipc);
  }

  private watchPage(contents: WebContents): void {
    this.watch(contents.ipc);
    noteMissedInvokes(contents);
  }

  private recordPushes(): void {
    const frames = framePrototype();
    const record = (push: Push): boolean => this.emit('pushed', push);
    for (const method of ['send', 'postMessage'] as const) {
      const push = frames[method] as (this: unknown, ...message: unknown[]) => void;
      frames[method] = function callee(this: unknown, channel: string, ...args: unknown[]) {
        push.call(this, channel, ...args);
        if (typeof channel !== 'string' || channel.startsWith(OWN_CHANNEL)) return;
        // The second argument of `postMessage` is its ports.
        record({ channel, args: method === 'send' ? args : args.slice(0, 1), callee });
      };
    }
  }

  private recordInvoke(channel: string, handler: InvokeHandler, event: IpcMainInvokeEvent, args: unknown[]): unknown {
    if (!isFromPage(event)) return handler(event, ...args);
    const call = this.begin('invoke', channel, event, args);
    onUnclonableResult(event, (error) => {
      this.fail(call, 'threw', error);
      this.emit('unclonable', call);
    });

    let result: Promise<unknown>;
    try {
      // Electron wraps the result in a promise too. Handing it this one keeps a thenable from running twice.
      result = Promise.resolve(handler(event, ...args));
    } catch (error) {
      result = Promise.reject(error);
    }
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
  }

  /** Electron emits one message on the frame's, the page's and last the global emitter. It counts once. */
  private recordSends(ipc: IpcMain): void {
    const emit = ipc.emit.bind(ipc) as (channel: string | symbol, ...args: unknown[]) => boolean;
    ipc.emit = (channel: string | symbol, ...emitted: unknown[]) => {
      const [event, ...args] = emitted;
      if (typeof channel !== 'string' || !isFromPage(event)) return emit(channel, ...emitted);
      if (channel === OWN_CHANNEL) {
        return ipc === ipcMain && this.emit('fromPreload', event.sender.id, Object(args[0]) as PreloadMessage);
      }
      const call =
        this.callsByEvent.get(event) ??
        (listenerCount(ipc, channel) > 0 ? this.begin('send', channel, event, args) : undefined);
      if (!call && ipc === ipcMain && !isHeardElsewhere(event, channel)) {
        this.emit('unhandled', { type: 'send', channel, window: event.sender.id });
      }
      // The app may pass an event on to another channel's listeners itself.
      if (call?.type !== 'send' || call.channel !== channel) return emit(channel, ...emitted);

      try {
        const heard = emit(channel, ...emitted);
        if (call.fromHarness) call.returnValue = event.returnValue;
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
    const call: IpcCall = {
      type,
      channel,
      window: event.sender.id,
      args,
      startedAt: now(),
      // Set from the start, so that every call has one shape for V8.
      ms: undefined,
      failure: undefined,
      fromHarness: false,
    };
    this.callsByEvent.set(event, call);
    if (this.claimers.size > 0) for (const claim of this.claimers) claim(call);
    this.emit('started', call);
    return call;
  }

  private end(call: IpcCall): void {
    if (call.ms !== undefined) return;
    call.ms = now() - call.startedAt;
    if (!call.failure) call.onSuccess?.();
    this.emit('ended', call);
  }

  private fail(call: IpcCall, kind: CallFailure['kind'], error: unknown): void {
    if (call.failure) return;
    call.failure = { kind, error };
    this.emit('failed', call);
  }
}

/** The app may emit on `ipcMain` itself, with anything or nothing in the event's place. */
function isFromPage(event: unknown): event is IpcMainEvent & IpcMainInvokeEvent {
  const { type, sender } = Object(event) as Partial<IpcMainEvent>;
  return type === 'frame' && sender !== undefined;
}

/** By a listener to all of the page's messages, or by one on a frame that the recorder does not watch. */
function isHeardElsewhere({ sender, senderFrame }: IpcMainEvent, channel: string): boolean {
  const catchAlls = sender.listenerCount('ipc-message') + sender.listenerCount('ipc-message-sync');
  return catchAlls > 0 || Boolean(senderFrame && listenerCount(senderFrame.ipc, channel));
}

function isDeclined(value: unknown): boolean {
  try {
    return (value as { ok?: unknown } | null | undefined)?.ok === false;
  } catch {
    return false;
  }
}
