import { isDeepStrictEqual } from 'node:util';
import type { CallType, IpcCall, Recorder } from './recorder.js';

interface Expected {
  type: CallType;
  channel: string;
  window: number;
  args: unknown[];
}

/** The main process's side of one call that the harness has asked a page to make. */
export class Arrival {
  call?: IpcCall;
  /** False while `call` is only a guess: right channel and page, but other arguments. */
  exact = false;
  unclonable = false;
  readonly arrived = Promise.withResolvers<void>();
  /** Resolves when the page is certain to get no result. */
  readonly stranded = Promise.withResolvers<void>();

  constructor(
    readonly args: unknown[],
    readonly forget: () => void,
  ) {}
}

const keyOf = ({ window, type, channel }: Expected): string => `${window} ${type} ${channel}`;

/**
 * Finds the harness's calls among the app's own. A call carries no mark, since that would change its arguments, so it
 * is known by page, channel and arguments, oldest first. A bridge may rewrite the arguments, hence the guess.
 */
export class Arrivals {
  private readonly waiting = new Map<string, Set<Arrival>>();
  private readonly claimed = new WeakMap<IpcCall, Arrival>();

  constructor(private readonly recorder: Recorder) {
    recorder.on('unclonable', (call) => {
      const arrival = this.claimed.get(call);
      if (arrival?.call !== call) return;
      arrival.unclonable = true;
      if (arrival.exact) arrival.stranded.resolve();
    });
  }

  /** Call `forget` on the result once the request is answered. */
  expect(expected: Expected): Arrival {
    const key = keyOf(expected);
    const arrivals = this.waiting.get(key) ?? new Set();
    const arrival: Arrival = new Arrival(withoutTrailingUndefined(expected.args), () => {
      if (arrivals.delete(arrival) && arrivals.size === 0) this.waiting.delete(key);
      if (this.waiting.size === 0) this.recorder.claimers.delete(this.claim);
    });
    this.waiting.set(key, arrivals.add(arrival));
    this.recorder.claimers.add(this.claim);
    return arrival;
  }

  private readonly claim = (call: IpcCall): void => {
    const arrivals = this.waiting.get(keyOf(call));
    if (!arrivals) return;
    const args = withoutTrailingUndefined(call.args);
    const exact = arrivals.values().find((arrival) => isDeepStrictEqual(arrival.args, args));
    const arrival = exact ?? arrivals.values().find((candidate) => !candidate.call);
    if (!arrival) return;

    Object.assign(arrival, { call, exact: arrival === exact, unclonable: false });
    call.fromHarness = true;
    this.claimed.set(call, arrival);
    if (exact) arrival.forget();
    arrival.arrived.resolve();
  };
}

/** A hand-written bridge often passes a fixed number of arguments on. */
function withoutTrailingUndefined(args: unknown[]): unknown[] {
  return args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
}
