import type { IpcMain, IpcMainEvent, MessagePortMain } from 'electron';
import { EventEmitter } from 'node:events';
import { now } from '../../../shared/clock.js';
import { Redactor } from '../../../shared/secrets/redactor.js';
import type { PreloadMessage } from '../preload/preloadProtocol.js';
import type { Requests } from '../requests/requests.js';
import type { RequestScope } from '../requests/requestScope.js';
import { Attribution, trafficOf } from './attribution.js';
import { isFailureValue, type CallFailure, type CallType, type Interception, type IpcCall } from './ipcCall.js';
import type { PostedMessage, Push, UnhandledCall, UnsentCall } from './ipcCall.js';
import { Procedures } from './procedures/procedures.js';
import { PushedReplies } from './procedures/pushedReplies.js';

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
  /** A send that had ended with its listeners, after `earlierMs`, has got a reply after all. */
  answeredLate: [IpcCall, earlierMs: number];
  /** What a listener has returned, for a request that is followed. */
  listenerReturned: [RequestScope, unknown];
  /** Its listener's throw would have gone uncaught. */
  contained: [IpcCall];
  unhandled: [UnhandledCall];
  unsent: [UnsentCall];
  pushed: [Push];
  posted: [PostedMessage];
  /** Ports have come from a page with a message, or have gone to it. */
  portsPassed: [ports: MessagePortMain[], channel: string, window: number | undefined];
  watching: [IpcMain];
  /** `callee` is the function that the app has called to register it, which is still running. */
  handlerAdded: [IpcMain, channel: string, callee: (...args: never[]) => unknown];
  fromPreload: [window: number, PreloadMessage];
}> {
  readonly attribution: Attribution;
  readonly procedures: Procedures;
  readonly replies = new PushedReplies(this);
  private readonly interceptors: Interceptor[] = [];
  private readonly callsByEvent = new WeakMap<object, IpcCall>();

  constructor(
    readonly requests: Requests,
    redactor = new Redactor(),
  ) {
    super();
    this.setMaxListeners(0);
    this.attribution = new Attribution(requests);
    this.procedures = new Procedures(redactor);
  }

  /** Each interceptor sees every call before `started`. The first interception counts. */
  use(interceptor: Interceptor): void {
    this.interceptors.push(interceptor);
  }

  callOf(event: object): IpcCall | undefined {
    return this.callsByEvent.get(event);
  }

  begin(type: CallType, channel: string, event: PageEvent, args: unknown[], isSync = false): IpcCall {
    const call: IpcCall = {
      type,
      channel,
      window: event.sender.id,
      args,
      procedure: this.procedures.nameIn(channel, args),
      isSync,
      startedAt: now(),
      // Set from the start, so that the app's own calls all have one shape for V8.
      ms: undefined,
      result: undefined,
      failure: undefined,
      interception: undefined,
    };
    if (type === 'send' && !isSync) this.replies.expect(call);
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

  /** For the answer to a send. Of several, the first is its result, and any may be its failure. */
  answer(call: IpcCall, value: unknown, error?: unknown): void {
    if (error !== undefined) this.fail(call, 'threw', error);
    if (call.answer) return;
    call.answer = 'given';
    call.result = error === undefined ? value : undefined;
    if (isFailureValue(value)) this.fail(call, 'declined', value);
    const earlierMs = call.ms;
    if (earlierMs === undefined) return this.end(call);
    call.ms = now() - call.startedAt;
    this.emit('answeredLate', call, earlierMs);
    if (!call.scope) call.result = undefined;
  }

  abandon(call: IpcCall): void {
    if (call.ms !== undefined) return;
    call.answer = 'abandoned';
    this.end(call);
  }

  notePush(push: Push): void {
    push.replyTo = this.replies.settle(push);
    push.procedure = push.replyTo?.procedure;
    this.emit('pushed', push);
  }

  fail(call: IpcCall | undefined, kind: CallFailure['kind'], error: unknown): void {
    if (!call || call.failure) return;
    call.failure = { kind, error };
    this.emit('failed', call);
  }

  miss(type: CallType, channel: string, { sender }: PageEvent, args: unknown[]): void {
    const window = sender.id;
    const scope = this.attribution.senderOf({ type, channel, window });
    const call = { type, channel, window, args, scope };
    if (scope) trafficOf(scope).unhandled ??= call;
    this.emit('unhandled', call);
  }

  hearPreload({ sender }: PageEvent, given: unknown): boolean {
    const message = Object(given) as PreloadMessage;
    this.attribution.hear(sender.id, message);
    if (message.kind === 'hello') this.replies.leave(sender.id);
    return this.emit('fromPreload', sender.id, message);
  }
}
