import type { PreloadMessage } from '../preload/preloadProtocol.js';
import type { Requests, Tie } from '../requests/requests.js';
import { keep, type RequestScope } from '../requests/requestScope.js';
import { operationOf, type IpcCall, type UnhandledCall } from './ipcCall.js';

/** The IPC of one request, so far. */
export interface Traffic {
  /** The calls that pages have made for it. */
  calls: IpcCall[];
  /** Calls that may be its own: the page made them while it had nothing else to wait for. */
  suspects: IpcCall[];
  /** The call that it asked for by name, which its reply is about. */
  own?: IpcCall;
  unhandled?: UnhandledCall;
  /**
   * A timer in a page loses the request's id. So until the reply, whatever this page does may be for the request.
   * `polled` are the operations that the page calls by itself.
   */
  page?: { window: number; given: 'function' | 'code' | 'input'; polled?: Set<string> };
  /** True while a bridge has a channel's name from the caller, and has not passed it on. */
  expectsCall?: boolean;
  /** Whether a page has done a first stretch of work for it, so that what is still to come may carry no id. */
  hasHadTurn?: boolean;
  /** Hears of a call whose result will never reach the page. */
  onStranded?(call: IpcCall): void;
}

const newTraffic = (): Traffic => ({ calls: [], suspects: [] });
export const trafficOf = (scope: RequestScope): Traffic => scope.data(newTraffic);

/**
 * Tells which request a page's message is for. The preload sends a request's id when the page starts on its work, and
 * says when it stops, in line with the page's own messages.
 */
export class Attribution {
  /** The request that is closing or reloading a page, where a feature can tell. */
  unloaderOf?: (window: number) => RequestScope | undefined;
  private readonly working = new Map<number, RequestScope>();
  /** The request that a page's next invoke is for, if that is on this channel. */
  private readonly nextInvokes = new Map<number, { scope: RequestScope; channel: string }>();

  constructor(private readonly requests: Requests) {}

  hear(window: number, message: PreloadMessage): void {
    if (message.kind !== 'invoking' && message.kind !== 'working' && message.kind !== 'hello') return;
    const scope = message.kind === 'hello' ? undefined : this.requests.byId(message.requestId);
    const isInvoking = message.kind === 'invoking';
    const ended = isInvoking ? scope : this.working.get(window);
    if (ended) trafficOf(ended).hasHadTurn = true;
    if (scope && isInvoking) return void this.nextInvokes.set(window, { scope, channel: message.channel });
    this.nextInvokes.delete(window);
    if (scope) this.working.set(window, scope);
    else if (!isInvoking) this.working.delete(window);
  }

  /** The request that this page has said it is working for. */
  workingIn(window: number): RequestScope | undefined {
    const scope = this.working.get(window);
    return scope?.isLive ? scope : undefined;
  }

  /** The request that is waiting for this page, and for nothing else. */
  suspectedIn(window: number): RequestScope | undefined {
    return this.requests.underWay().find((scope) => {
      const { page, hasHadTurn } = trafficOf(scope);
      return page?.window === window && !scope.isDisowned && (page.given === 'input' || (hasHadTurn && !scope.isBusy));
    });
  }

  /** The request that the page has said this message is for. Ask once for each message. */
  senderOf({ type, channel, window }: Pick<IpcCall, 'type' | 'channel' | 'window'>): RequestScope | undefined {
    const next = this.nextInvokes.get(window);
    if (type !== 'invoke' || next?.channel !== channel) return this.workingIn(window);
    this.nextInvokes.delete(window);
    return next.scope;
  }

  /** Ties a call to a request before its handler runs, as firmly as the evidence allows. */
  attribute(call: IpcCall): void {
    const { requests } = this;
    const sender = this.senderOf(call);
    if (sender) return this.adopt(sender, call);
    const unloader = this.unloaderOf?.(call.window);
    if (unloader) return void (call.within = (work) => requests.within(unloader, work));
    const suspected = this.suspectedIn(call.window);
    if (!suspected) return;
    // A page often answers input after a timer. But the call may also be one that another request is waiting for.
    const { page, suspects } = trafficOf(suspected);
    const mayAnswerInput = page?.given === 'input' && !page.polled?.has(operationOf(call));
    if (mayAnswerInput && !requests.underWay().some((scope) => trafficOf(scope).expectsCall))
      return this.adopt(suspected, call, 'adopted');
    call.within = (work) => requests.within(suspected, work, 'suspected');
    keep(suspects, call);
  }

  /** Makes the call one of this request's. */
  adopt(scope: RequestScope, call: IpcCall, tie?: Tie): void {
    call.scope = scope;
    call.within = (work) => this.requests.within(scope, work, tie);
    call.onEnd = scope.hold();
    keep(trafficOf(scope).calls, call);
  }
}
