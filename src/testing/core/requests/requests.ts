import { AsyncLocalStorage } from 'node:async_hooks';
import QuickLRU from 'quick-lru';
import { now } from '../../../shared/clock.js';
import type { Deadline } from '../../../shared/deadline.js';
import { asFailure, type Failure, type Reply } from '../../../shared/failure.js';
import { AFTERMATH_MS, RequestScope } from './requestScope.js';

const SWEEP_EVERY_MS = 1000;
const MAX_LINGERING = 4000;

/**
 * How code is tied to a request, from weak to strong. It is `suspected` if a page set it off while the request waited for
 * that page, and `adopted` if the request is an action too. Only what is `traced` has no guess by time in its chain.
 */
const TIES = ['suspected', 'adopted', 'traced'] as const;
export type Tie = (typeof TIES)[number];

interface Tied {
  scope: RequestScope;
  tie: Tie;
}

export interface ScopedRequest {
  deadline: Deadline;
  window?: number;
  input: Record<string, unknown>;
}

/** `next` does the route's work, and resolves to its reply, a failure too. */
type Around = (request: ScopedRequest, scope: RequestScope, next: () => Promise<Reply>) => Promise<Reply>;
type Annotator = (reply: Reply, scope: RequestScope) => Reply;

const parts = (): RequestScope[] => [];

/** Runs the requests that run the app's code, and tells by the async context which of them some code is working for. */
export class Requests {
  private readonly arounds: Around[] = [];
  private readonly annotators: Annotator[] = [];
  private readonly storage = new AsyncLocalStorage<Tied | undefined>();
  private readonly open = new Map<string, RequestScope>();
  /** Those that are answered, and whose id a page may still send. */
  private readonly lingering = new QuickLRU<string, RequestScope>({ maxSize: MAX_LINGERING });
  private lastAnsweredAt = -Infinity;
  /** An error leaves its context on its way out of `within`. */
  private escaped?: Tied & { error: unknown };
  private sweeper?: NodeJS.Timeout;

  constructor(private readonly explain: (failure: Failure) => Promise<Failure>) {}

  /** Wraps each request. The first to be added is the outermost. */
  use(around: Around): void {
    this.arounds.push(around);
  }

  /** Adds to the reply of each request, and of each of its parts. */
  annotate(annotator: Annotator): void {
    this.annotators.push(annotator);
  }

  async run<Data>(request: ScopedRequest, work: (scope: RequestScope) => Promise<Reply<Data>>): Promise<Reply<Data>> {
    const scope = this.begin(request.deadline);
    const next = async (index: number): Promise<Reply> => {
      const around = this.arounds[index];
      if (around) return around(request, scope, () => next(index + 1));
      scope.startedAt = now();
      try {
        const reply = await work(scope);
        return scope.failure?.with({ mayHaveRun: true }).reply ?? reply;
      } catch (error) {
        return (await this.explain(asFailure(error))).reply;
      }
    };
    try {
      return this.annotated(await next(0), scope) as Reply<Data>;
    } finally {
      for (const each of [scope, ...scope.data(parts)]) this.end(each);
    }
  }

  /** A scope of its own for a part of a request. It ends with the whole. */
  partOf(whole: RequestScope): RequestScope {
    const part = Object.assign(this.begin(whole.deadline, whole), { isFollowed: whole.isFollowed });
    whole.data(parts).push(part);
    return part;
  }

  annotated(reply: Reply, scope: RequestScope): Reply {
    return this.annotators.reduce((sofar, annotate) => annotate(sofar, scope), reply);
  }

  /** False while no request is under way or recent, so that the app's own work pays for nothing. */
  get isActive(): boolean {
    return this.sweeper !== undefined;
  }

  underWay(): RequestScope[] {
    return [...this.open.values()];
  }

  byId(id: string): RequestScope | undefined {
    return this.open.get(id) ?? this.lingering.peek(id);
  }

  /** The request that the running code has at least this tie to. */
  current(need: Tie): RequestScope | undefined {
    const tied = this.tied();
    return tied && TIES.indexOf(tied.tie) >= TIES.indexOf(need) ? tied.scope : undefined;
  }

  /** Runs code, and all that follows from it, for this request. */
  within<Result>(scope: RequestScope | undefined, work: () => Result, tie: Tie = 'traced'): Result {
    // A context of one that has expired would turn the storage on again, for good.
    if (!this.isActive || !scope?.isLive) return work();
    try {
      return this.storage.run({ scope, tie }, work);
    } catch (error) {
      this.escaped = { error, scope, tie };
      throw error;
    }
  }

  /** The request whose work has thrown this, which nothing has caught. */
  throwerOf(error: unknown): Tied | undefined {
    const { escaped } = this;
    this.escaped = undefined;
    return escaped && escaped.error === error ? escaped : this.tied();
  }

  /** A page is about to be given its id, and may send that back after the reply. */
  expectBack(scope: RequestScope): void {
    scope.mayRecur = true;
    if (scope.answeredAt !== undefined) this.lingering.set(scope.id, scope);
  }

  private tied(): Tied | undefined {
    const tied = this.sweeper && this.storage.getStore();
    return tied?.scope.isLive ? tied : undefined;
  }

  private begin(deadline: Deadline, parent?: RequestScope): RequestScope {
    const scope = new RequestScope(deadline, parent);
    this.open.set(scope.id, scope);
    this.sweeper ??= setInterval(() => this.sweep(), SWEEP_EVERY_MS).unref();
    return scope;
  }

  private end(scope: RequestScope): void {
    this.open.delete(scope.id);
    scope.close();
    this.lastAnsweredAt = now();
    if (scope.mayRecur !== false || scope.isBusy) this.lingering.set(scope.id, scope);
  }

  private sweep(): void {
    for (const [id, scope] of this.lingering) if (!scope.isLive) this.lingering.delete(id);
    if (this.open.size + this.lingering.size > 0 || now() - this.lastAnsweredAt <= AFTERMATH_MS) return;
    // Before Node 24, following the context slows every promise in the process.
    this.storage.disable();
    clearInterval(this.sweeper);
    this.escaped = this.sweeper = undefined;
  }
}
