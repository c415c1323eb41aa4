import {
  app,
  ipcMain,
  webContents,
  type IpcMain,
  type IpcMainEvent,
  type IpcMainInvokeEvent,
  type Session,
  type WebContents,
} from 'electron';
import { EventEmitter } from 'node:events';
import { registry } from '../../../main/registry.js';
import type { Requests } from '../requests/requests.js';
import { now } from '../../../shared/clock.js';
import { isDegraded, markDegraded, tryHook } from '../degradation.js';
import { afterEachInvoke } from '../electronInternals.js';
import { OWN_CHANNEL, type PreloadMessage } from '../preload/preloadProtocol.js';
import { isFailureValue } from './failureValue.js';
import type { Fault } from '../../features/faults/faults.js';
import { handlerOf } from './invokeHandlers.js';
import type { CallFailure, CallType, IpcCall, Push, UnhandledCall } from './ipcCall.js';
import { tapInvokes } from './tapInvokes.js';
import { tapPushes } from './tapPushes.js';
import { tapSends } from './tapSends.js';

const NO_ARGS: unknown[] = [];

type PageEvent = Pick<IpcMainEvent, 'sender'>;

/** The one place that sees IPC traffic. `failed` fires at most once a call, before or after `ended`. */
export class IpcTap extends EventEmitter<{
  started: [IpcCall];
  ended: [IpcCall];
  failed: [IpcCall];
  unclonable: [IpcCall];
  /** Its listener's throw would have gone uncaught. */
  contained: [IpcCall];
  unhandled: [UnhandledCall];
  pushed: [Push];
  watching: [IpcMain];
  handlerAdded: [IpcMain, channel: string, callee: (...args: never[]) => unknown];
  fromPreload: [window: number, PreloadMessage];
}> {
  // These see a call before `started`, in this order. Each is here only while it has work, since every call pays for it.
  requests?: Requests;
  claim?: (call: IpcCall) => void;
  faultFor?: (call: IpcCall) => Fault | undefined;

  private readonly watched = new WeakSet<IpcMain | Session>();
  private readonly callsByEvent = new WeakMap<object, IpcCall>();
  private hasHadPage = false;
  private hasHeardOfInvoke = false;

  start(): void {
    this.watch(ipcMain);
    for (const contents of webContents.getAllWebContents()) this.watchPage(contents);
    app.on('web-contents-created', (_event, contents) => this.watchPage(contents));
    registry.onCaught = (event, error) => {
      const call = this.callOf(event);
      if (call) this.fail(call, 'threw', error);
    };
    registry.onReturned = (event, value) => {
      const call = isFailureValue(value) && this.callOf(event);
      if (call) this.fail(call, 'declined', value);
    };
  }

  watch(ipc: IpcMain): void {
    if (this.watched.has(ipc)) return;
    this.watched.add(ipc);
    tryHook('invokes', () => tapInvokes(this, ipc));
    tryHook('sends', () => tapSends(this, ipc));
    this.emit('watching', ipc);
  }

  callOf(event: object): IpcCall | undefined {
    return this.callsByEvent.get(event);
  }

  begin(type: CallType, channel: string, event: PageEvent, args: unknown[]): IpcCall {
    if (type === 'invoke' && !this.hasHeardOfInvoke) this.expectToHearOfInvoke();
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
    this.requests?.attribute(call);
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
    if (!call.scope || call.type === 'invoke') call.result = undefined;
  }

  fail(call: IpcCall, kind: CallFailure['kind'], error: unknown): void {
    if (call.failure) return;
    call.failure = { kind, error };
    this.emit('failed', call);
  }

  miss(type: CallType, channel: string, { sender }: PageEvent, args: unknown[]): void {
    const window = sender.id;
    const hadCatchAll =
      type === 'send' && sender.listenerCount('ipc-message') + sender.listenerCount('ipc-message-sync') > 0;
    this.emit('unhandled', {
      type,
      channel,
      window,
      args,
      hadCatchAll,
      scope: this.requests?.takeMarkOf({ type, channel, window }),
    });
  }

  hearPreload({ sender }: PageEvent, message: unknown): boolean {
    return this.emit('fromPreload', sender.id, Object(message) as PreloadMessage);
  }

  private watchPage(contents: WebContents): void {
    // The tap on `emit` keeps the preload's messages from listeners, so this one hears them only if that is bypassed.
    contents.ipc.on(OWN_CHANNEL, (event, message) => {
      markDegraded('sends', 'Electron hands messages to listeners without calling emit');
      this.hearPreload(event, message);
    });
    this.watch(contents.ipc);
    this.watch(contents.mainFrame.ipc);
    contents.on('frame-created', (_event, { frame }) => frame && this.watch(frame.ipc));
    if (!this.hasHadPage) tryHook('pushes', () => tapPushes(this, contents));
    this.hasHadPage = true;

    const { session } = contents;
    if (this.watched.has(session)) return;
    this.watched.add(session);
    afterEachInvoke(session, (event, channel, args) => this.checkInvoke(event, channel, args));
  }

  /** An invoke that no wrapped handler has begun either had no handler, or has gone around the wrapper. */
  private checkInvoke(event: IpcMainInvokeEvent, channel: string, args: unknown[]): void {
    this.hasHeardOfInvoke = true;
    if (this.callOf(event) || isDegraded('invokes') || isDegraded('earlier-handlers')) return;
    const receivers = [ipcMain, event.sender.ipc];
    if (receivers.some((ipc) => handlerOf(ipc, channel))) markDegraded('invokes', 'Electron ran a handler unwrapped');
    else this.miss('invoke', channel, event, args);
  }

  private expectToHearOfInvoke(): void {
    setImmediate(() => {
      if (!this.hasHeardOfInvoke) markDegraded('unhandled-invokes', 'Electron does not emit -ipc-invoke');
    });
  }
}
