import { randomUUID } from 'node:crypto';
import { now } from '../../../shared/clock.js';
import type { Deadline } from '../../../shared/deadline.js';
import type { Failure } from '../../../shared/failure.js';
import type { Page } from '../pages/page.js';
import type { IpcCall, UnhandledCall } from '../ipc/ipcCall.js';
import type { DialogNote } from '../../features/dialogs/dialogs.js';
import type { Effects } from '../../features/effects/effects.js';
import type { UncaughtNote } from '../../features/uncaught/setup.js';

const MAX_KEPT = 100;

/** One request that sets the app's code going, and what the main process has seen come of it. */
export class RequestScope {
  /** Names it to a page, whose preload says when it is working for this request. */
  readonly id = randomUUID();
  /** The calls that pages have made for it. */
  calls: IpcCall[] = [];
  /** Calls that may be its own: the page made them while it had nothing else to wait for. */
  suspects: IpcCall[] = [];
  /** The page whose unmarked calls are suspects until the request is answered. */
  suspectsIn?: number;
  /** Set once it has acted in a page as a person would. `polled` are the channels that the page calls by itself. */
  action?: { page: Page; polled: Set<string> };
  unhandled?: UnhandledCall;
  /** True while a bridge has a channel's name from a caller, and has not passed it on. */
  isChannelCall = false;
  readonly dialogs: DialogNote[] = [];
  readonly errors: UncaughtNote[] = [];
  /** Present if the caller asked for them. */
  effects?: Effects;
  /** Whether a page has done a first stretch of work for it, so that what is still to come may bear no mark. */
  hasHadTurn = false;
  /** Its calls whose handlers have not finished. */
  pending = 0;
  answeredAt?: number;
  /** What has gone wrong where it could not be thrown, since the app's code was calling. */
  failure?: Failure;
  /** Whether a page may still speak of it after its reply. */
  mayRecur = true;
  hasPushed = false;
  /** It has been reported as not run, so its call must not. */
  isWithdrawn = false;
  /** Hears of a call whose result will never reach the page. */
  onStranded?: (call: IpcCall) => void;

  constructor(private readonly deadline: Deadline) {}

  /** Its caller has hung up, so nothing more is done or answered in its name. */
  get isDisowned(): boolean {
    return this.deadline.hasHungUp;
  }

  /** It lives on for a while after its reply, and must not keep the payloads alive. */
  close(): void {
    this.answeredAt = now();
    this.calls = [];
    this.suspects = [];
    this.unhandled = this.effects = this.onStranded = undefined;
  }

  keep<Item>(list: Item[], item: Item): void {
    if (this.answeredAt === undefined && list.length < MAX_KEPT) list.push(item);
  }
}
