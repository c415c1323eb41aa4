import { now, roundMs } from '../../../shared/clock.js';
import type { Deadline } from '../../../shared/deadline.js';
import type { Failure } from '../../../shared/failure.js';
import { uniqueId } from '../../../shared/lazyCrypto.js';

/** A handler's timers and promises go on after the reply. Later than this, what they do is the app's own doing. */
export const AFTERMATH_MS = 10_000;
/** The same for a handler that has not returned. */
const PENDING_AFTERMATH_MS = 10 * 60_000;
const MAX_KEPT = 100;

/** One request that runs the app's code, from its start until shortly after its reply. */
export class RequestScope {
  /** A page's preload sends this while the page is working for the request. */
  readonly id = uniqueId();
  /** Of the route's own work. */
  startedAt = now();
  answeredAt?: number;
  /** A feature needs all that a page does for it to carry its id, which takes two more messages a call. */
  isFollowed = false;
  /** It has been reported as not run, so its call must not. */
  isWithdrawn = false;
  /** False once it is known that no page will send its id after the reply. */
  mayRecur?: boolean;
  /** What has gone wrong where it could not be thrown, since the app's code was calling. */
  failure?: Failure;
  private holds = 0;
  private idle?: PromiseWithResolvers<void>;
  private store? = new Map<() => unknown, unknown>();

  constructor(
    readonly deadline: Deadline,
    /** Of a part of a request, such as one call of a batch. */
    readonly parent?: RequestScope,
  ) {}

  get elapsedMs(): number {
    return roundMs(now() - this.startedAt);
  }

  /** Its caller has hung up, so nothing more is done or answered in its name. */
  get isDisowned(): boolean {
    return this.deadline.hasHungUp;
  }

  /** Whether what happens now can still be put down to it. */
  get isLive(): boolean {
    const age = now() - (this.answeredAt ?? Infinity);
    return !this.isDisowned && age <= (this.isBusy ? PENDING_AFTERMATH_MS : AFTERMATH_MS);
  }

  /** Whether work that it has started, such as a handler, is still running. */
  get isBusy(): boolean {
    return this.holds > 0;
  }

  /** Counts as busy until the result is called. */
  hold(): () => void {
    this.holds++;
    return () => {
      if (--this.holds > 0) return;
      this.idle?.resolve();
      this.idle = undefined;
    };
  }

  async untilIdle(deadline: Deadline): Promise<void> {
    if (this.isBusy) await deadline.wait((this.idle ??= Promise.withResolvers()).promise);
  }

  /** A feature's own data, under the function that makes it. After the reply nothing is kept, so no payload lives on. */
  data<Data>(create: () => Data): Data {
    const data = (this.store?.get(create) as Data | undefined) ?? create();
    this.store?.set(create, data);
    return data;
  }

  close(): void {
    this.answeredAt = now();
    this.store = undefined;
  }
}

/** For a list of what a request has caused, which may be without end. */
export function keep<Item>(list: Item[], item: Item): void {
  if (list.length < MAX_KEPT) list.push(item);
}
