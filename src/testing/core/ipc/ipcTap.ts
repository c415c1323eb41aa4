import type { IpcMain, IpcMainEvent } from 'electron';
import { EventEmitter } from 'node:events';
import { now } from '../../../shared/clock.js';
import type { PreloadMessage } from '../preload/preloadProtocol.js';
import type { Requests } from '../requests/requests.js';
import type { RequestScope } from '../requests/requestScope.js';
import { Attribution, trafficOf } from './attribution.js';
import type { CallFailure, CallType, Interception, IpcCall, Push, UnhandledCall } from './ipcCall.js';

const NO_ARGS: unknown[] = [];

const REFUSAL: Interception = {
  name: 'withdrawn',
  replace() {
    throw new Error('The harness has reported this call as not run.');
  },
};

type Interceptor = (call: IpcCall) => Interception | void;
type PageEvent = Pick<IpcMainEvent, 'sender'>;

/** The one place that sees IPC traffic. `failed` fires at most once a call, before or after `ended`. */
export class IpcTap extends EventEmitter<{
  started: [IpcCall];
  ended: [IpcCall];
  failed: [IpcCall];
  /** What a listener has returned, for a request that is followed. */
  listenerReturned: [RequestScope, unknown];
  /** Its listener's throw would have gone uncaught. */
  contained: [IpcCall];
  unhandled: [UnhandledCall];
  pushed: [Push];
  watching: [IpcMain];
  /** `callee` is the function that the app has called to register it, which is still running. */
  handlerAdded: [IpcMain, channel: string, callee: (...args: never[]) => unknown];
  fromPreload: [window: number, PreloadMessage];
}> {
  readonly attribution: Attribution;
  private readonly interceptors: Interceptor[] = [];
  private readonly callsByEvent = new WeakMap<object, IpcCall>();

  constructor(readonly requests: Requests) {
    super();
    this.attribution = new Attribution(requests);
  }

  /** Each interceptor sees every call before `started`. The first interception counts. */
  use(interceptor: Interceptor): void {
    this.interceptors.push(interceptor);
  }

  callOf(event: object): IpcCall | undefined {
    return this.callsByEvent.get(event);
  }

  begin(type: CallType, channel: string, event: PageEvent, args: unknown[]): IpcCall {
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
      interception: undefined,
    };
    this.callsByEvent.set(event, call);
    if (this.requests.isActive) this.attribution.attribute(call);
    for (const intercept of this.interceptors) {
      const interception = intercept(call);
      if (interception) call.interception ??= interception;
    }
    if (call.scope?.isWithdrawn) call.interception = REFUSAL;
    this.emit('started', call);
    return call;
  }

  end(call: IpcCall): void {
    if (call.ms !== undefined) return;
    call.ms = now() - call.startedAt;
    call.onEnd?.();
    this.emit('ended', call);
    // Electron's event outlives the call, and would carry a large payload into the old generation.
    call.args = NO_ARGS;
    if (!call.scope || call.type === 'invoke') call.result = undefined;
  }

  fail(call: IpcCall | undefined, kind: CallFailure['kind'], error: unknown): void {
    if (!call || call.failure) return;
    call.failure = { kind, error };
    this.emit('failed', call);
  }

  miss(type: CallType, channel: string, { sender }: PageEvent, args: unknown[]): void {
    const window = sender.id;
    const hadCatchAll =
      type === 'send' && sender.listenerCount('ipc-message') + sender.listenerCount('ipc-message-sync') > 0;
    const scope = this.attribution.senderOf({ type, channel, window });
    const call = { type, channel, window, args, hadCatchAll, scope };
    if (scope) trafficOf(scope).unhandled ??= call;
    this.emit('unhandled', call);
  }

  hearPreload({ sender }: PageEvent, given: unknown): boolean {
    const message = Object(given) as PreloadMessage;
    this.attribution.hear(sender.id, message);
    return this.emit('fromPreload', sender.id, message);
  }
}
