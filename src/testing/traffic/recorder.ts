import { app, ipcMain, webContents, type IpcMain, type IpcMainEvent, type WebContents } from 'electron';
import { EventEmitter } from 'node:events';
import { registry } from '../../main/registry.js';
import type { Causes } from '../causes/causes.js';
import { now } from '../clock.js';
import { noteMissedInvokes, onUnhandledInvoke } from '../electronInternals.js';
import { OWN_CHANNEL, type PreloadMessage } from '../preload/preloadProtocol.js';
import type { Fault } from './faults.js';
import type { CallFailure, CallType, IpcCall, Push, UnhandledCall } from './ipcCall.js';
import { recordInvokes } from './recordInvokes.js';
import { recordPushes } from './recordPushes.js';
import { recordSends } from './recordSends.js';

/** A UUID. */
const MARK_LENGTH = 36;
const NO_ARGS: unknown[] = [];

type PageEvent = Pick<IpcMainEvent, 'sender'>;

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
  // These see a call before `started`, in this order. Each is here only while it has work, since every call pays for it.
  causes?: Causes;
  claim?: (call: IpcCall) => void;
  faultFor?: (call: IpcCall) => Fault | undefined;

  private readonly watched = new WeakSet<IpcMain>();
  private readonly callsByEvent = new WeakMap<object, IpcCall>();

  start(): void {
    this.watch(ipcMain);
    onUnhandledInvoke(ipcMain, (channel, event, args) => this.miss('invoke', channel, event, args));
    for (const contents of webContents.getAllWebContents()) this.watchPage(contents);
    app.on('web-contents-created', (_event, contents) => this.watchPage(contents));
    recordPushes(this);
    registry.onCaught = (event, error) => {
      const call = this.callOf(event);
      if (call) this.fail(call, 'threw', error);
    };
  }

  watch(ipc: IpcMain): void {
    if (this.watched.has(ipc)) return;
    this.watched.add(ipc);
    recordInvokes(this, ipc);
    recordSends(this, ipc);
    this.emit('watching', ipc);
  }

  callOf(event: object): IpcCall | undefined {
    return this.callsByEvent.get(event);
  }

  begin(type: CallType, channel: string, event: PageEvent, args: unknown[]): IpcCall {
    const mark = type === 'invoke' ? takeMark(args) : undefined;
    const call: IpcCall = {
      type,
      channel,
      window: event.sender.id,
      args,
      startedAt: now(),
      // Set from the start, so that the app's own calls all have one shape for V8.
      ms: undefined,
      result: undefined,
      failure: undefined,
      traced: undefined,
    };
    this.callsByEvent.set(event, call);
    this.causes?.attribute(call, mark);
    this.claim?.(call);
    if (this.faultFor) call.fault = this.faultFor(call);
    this.emit('started', call);
    return call;
  }

  end(call: IpcCall): void {
    if (call.ms !== undefined) return;
    call.ms = now() - call.startedAt;
    call.onEnd?.();
    if (!call.failure && !call.fault) call.onSuccess?.();
    this.emit('ended', call);
    // Electron's event outlives the call, and would carry a large payload into the old generation.
    call.args = NO_ARGS;
    if (!call.cause || call.type === 'invoke') call.result = undefined;
  }

  fail(call: IpcCall, kind: CallFailure['kind'], error: unknown): void {
    if (call.failure) return;
    call.failure = { kind, error };
    this.emit('failed', call);
  }

  miss(type: CallType, channel: string, { sender }: PageEvent, args: unknown[]): void {
    const window = sender.id;
    const mark = type === 'invoke' ? takeMark(args) : undefined;
    const hadCatchAll =
      type === 'send' && sender.listenerCount('ipc-message') + sender.listenerCount('ipc-message-sync') > 0;
    this.emit('unhandled', { type, channel, window, args, hadCatchAll, cause: this.causes?.markedIn(window, mark) });
  }

  private watchPage(contents: WebContents): void {
    this.watch(contents.ipc);
    noteMissedInvokes(contents);
  }
}

/** Takes the preload's mark off the end of a call's arguments, before anything of the app's sees them. */
function takeMark(args: unknown[]): string | undefined {
  const last = args[args.length - 1];
  if (typeof last !== 'string' || !last.startsWith(OWN_CHANNEL) || last.length !== OWN_CHANNEL.length + MARK_LENGTH)
    return undefined;
  args.pop();
  return last.slice(OWN_CHANNEL.length);
}
