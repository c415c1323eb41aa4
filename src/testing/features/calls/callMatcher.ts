import { isSame, isWithin } from '../../../shared/values/same.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import type { CallType, IpcCall } from '../../core/ipc/ipcCall.js';
import type { IpcTap } from '../../core/ipc/ipcTap.js';
import type { RequestScope } from '../../core/requests/requestScope.js';

const WRAPPING_LEVELS = 3;

interface Expected {
  type: CallType;
  channel: string;
  window: number;
  args: unknown[];
  scope: RequestScope;
  /** False in a page that loaded before the harness. */
  sendsIds: boolean;
}

/** The main process's side of one call that the harness has asked a page to make. */
export class Arrival {
  call?: IpcCall;
  /** False while `call` is only a guess: right channel and page, but no request id and other arguments. */
  isOurs = false;
  /** A guess is likely if the call holds the arguments that were sent, or the page has no request ids to lose. */
  isLikely = false;
  /** With other arguments, a bridge may be making a call of its own first, such as a retry or a check. */
  hasOtherArgs = false;
  unclonable = false;
  onArrived?: () => void;

  constructor(
    readonly expected: Expected,
    readonly forget: () => void,
  ) {}
}

const keyOf = ({ window, type, channel }: Pick<Expected, 'window' | 'type' | 'channel'>): string =>
  `${window} ${type} ${channel}`;

/**
 * Finds the harness's calls among the app's own, by the preload's request id. A page that loaded first has no request ids, and a
 * bridge that waits for a timer loses them. There a call is known by page, channel and arguments, oldest first.
 */
export class CallMatcher {
  private readonly waiting = new Map<string, Map<RequestScope, Arrival>>();

  constructor(private readonly tap: IpcTap) {
    tap.use((call) => void (this.waiting.size > 0 && this.claim(call)));
  }

  /** Call `forget` on the result once the request is answered. */
  expect(expected: Expected): Arrival {
    const key = keyOf(expected);
    const arrivals = this.waiting.get(key) ?? new Map<RequestScope, Arrival>();
    const arrival: Arrival = new Arrival(expected, () => {
      if (arrivals.delete(expected.scope) && arrivals.size === 0) this.waiting.delete(key);
      trafficOf(expected.scope).expectsCall = false;
    });
    this.waiting.set(key, arrivals.set(expected.scope, arrival));
    trafficOf(expected.scope).expectsCall = true;
    return arrival;
  }

  private claim(call: IpcCall): void {
    const arrivals = this.waiting.get(keyOf(call));
    if (!arrivals) return;
    const candidates = call.scope
      ? [arrivals.get(call.scope)].filter((arrival) => arrival !== undefined)
      : [...arrivals.values()].filter(({ expected: { scope, sendsIds } }) => !sendsIds || trafficOf(scope).hasHadTurn);
    const args = withoutTrailingUndefined(call.args);
    const same = candidates.find(({ expected }) => isSame(withoutTrailingUndefined(expected.args), args));
    const likely =
      same ?? candidates.find(({ expected, isLikely }) => call.scope || (!isLikely && mayHaveBecome(expected, args)));
    const arrival = likely ?? candidates.find((candidate) => !candidate.call);
    if (!arrival) return;

    const isOurs = arrival === same || call.scope !== undefined;
    Object.assign(arrival, {
      call,
      isOurs,
      isLikely: arrival === likely,
      hasOtherArgs: arrival !== same,
      unclonable: false,
    });
    call.fromHarness = true;
    if (!call.scope) this.tap.attribution.adopt(arrival.expected.scope, call);
    if (same) arrival.forget();
    if (likely) arrival.onArrived?.();
  }
}

/** A bridge may wrap the arguments, or add to them. */
function mayHaveBecome({ args: sent, sendsIds }: Expected, args: unknown[]): boolean {
  return !sendsIds || (sent.length > 0 && sent.every((arg) => isWithin(arg, args, WRAPPING_LEVELS)));
}

/** A hand-written bridge often passes a fixed number of arguments on. */
function withoutTrailingUndefined(args: unknown[]): unknown[] {
  return args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
}
