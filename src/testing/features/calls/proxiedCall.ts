import { Failure } from '../../../shared/failure.js';
import type { Core } from '../../core/feature.js';
import type { ChannelName, IpcCall } from '../../core/ipc/ipcCall.js';
import type { Page } from '../../core/pages/page.js';
import type { Target } from '../../core/pages/pages.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { Catalog } from '../channels/catalog.js';
import { channelsFeature } from '../channels/setup.js';
import { handlerPending, unclonable } from './callFailures.js';
import type { CallMeta, CallReply, CallResult } from './callResult.js';
import type { Call } from './protocol.js';

export interface CallRequest extends Target {
  args: unknown[];
  scope: RequestScope;
}

/** One call that a page makes for a request, from a page that is ready to the result. */
export abstract class ProxiedCall<Request extends CallRequest> {
  via: CallMeta['via'] = 'bridge';
  protected readonly catalog: Catalog;
  private abort?: (failure: Failure) => void;

  constructor(
    protected readonly core: Core,
    protected readonly page: Page,
    protected readonly request: Request,
  ) {
    this.catalog = core.get(channelsFeature);
  }

  abstract run(): Promise<CallResult>;
  protected abstract notes(): Pick<CallMeta, 'channel' | 'hint'>;
  /** For when the deadline comes, and no handler is running. */
  protected abstract whyLate(): Failure;
  /** The call whose handler is running, if there is one. */
  protected abstract pendingCall(): IpcCall | undefined;

  /** Runs it, and adds `meta` to the result or to the failure. */
  async reply(): Promise<CallReply> {
    const meta = (): CallMeta => ({
      via: this.via,
      window: this.page.id,
      ms: this.request.scope.elapsedMs,
      ...this.notes(),
    });
    try {
      const { envelope, error, handlerFailed } = await this.run();
      return { ...envelope, meta: { ...meta(), error, handlerFailed } };
    } catch (error) {
      throw error instanceof Failure ? error.with({ meta: meta() }) : error;
    }
  }

  /** What every order to the page holds. */
  protected get terms(): Omit<Call, 'args'> {
    return { requestId: this.request.scope.id, notAfter: Date.now() + this.request.deadline.remaining };
  }

  /** The page's answer, unless the deadline, the end of the document or `strand` comes first. */
  protected awaitPage<Answer>(answer: Promise<Answer>): Promise<Answer> {
    const { deadline } = this.request;
    const { promise, resolve, reject } = Promise.withResolvers<Answer>();
    answer.then(resolve, (this.abort = reject));
    return this.page.during(promise, deadline, () => {
      const pending = this.pendingCall();
      return pending ? handlerPending(pending, deadline.ms) : this.whyLate();
    });
  }

  /** This call's result will never reach the page. */
  protected strand(call: ChannelName): void {
    this.abort?.(unclonable(call));
  }
}
