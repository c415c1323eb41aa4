import QuickLRU from 'quick-lru';
import { z } from 'zod';
import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import type { Core } from '../../core/feature.js';
import { trafficOf } from '../../core/ipc/attribution.js';
import { tellingNativeCalls, type BeginNative } from '../../core/nativeCalls.js';
import type { Page } from '../../core/pages/page.js';
import type { Target } from '../../core/pages/pages.js';
import { WATCH_NATIVE_EVENT } from '../../core/preload/preloadProtocol.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { nativeCall, type NativeActs } from './nativeActs.js';
import { nativeFeature } from './setup.js';

const MAX_UNFINISHED = 200;
const WATCH_SCRIPT = `try { dispatchEvent(new Event(${JSON.stringify(WATCH_NATIVE_EVENT)})); } catch {}${OWN_SCRIPT_COMMENT}`;

/** A page can send such a message too. */
const fromPage = z.object({ id: z.number(), call: nativeCall.optional(), error: z.string().optional() });

/** Tells each notification, `shell` call and clipboard write to the request that it is made for. */
export class NativeWatch {
  private users = 0;
  private readonly watchedDocuments = new WeakMap<Page, number>();
  private readonly unfinished = new QuickLRU<string, ReturnType<BeginNative>>({ maxSize: MAX_UNFINISHED });

  constructor(
    private readonly core: Core,
    private readonly actsOf: (scope?: RequestScope) => NativeActs | undefined,
  ) {
    core.tap.on('fromPreload', (window, message) => {
      const { id, call, error } = (message.kind === 'native' && fromPage.safeParse(message).data) || {};
      if (id === undefined) return;
      const key = `${window} ${id}`;
      if (call) return void this.unfinished.set(key, this.beginInPage(window, call));
      this.unfinished.get(key)?.(error);
      this.unfinished.delete(key);
    });
  }

  async during<Result>(target: Target, work: () => Promise<Result>): Promise<Result> {
    const hook = this.core.get(nativeFeature);
    if (this.users++ === 0) hook.wake(tellingNativeCalls(this.beginInMain));
    try {
      this.watchPages();
      // The request's own page may still be loading.
      this.core.pages.ready(target).then(this.watchPages, () => {});
      return await work();
    } finally {
      if (--this.users === 0) hook.sleep();
    }
  }

  /** No page is waited for: it runs this before the next script that it is sent. */
  private readonly watchPages = (): void => {
    for (const page of this.core.pages.all()) {
      if (page.status !== 'ready' || this.watchedDocuments.get(page) === page.document) continue;
      this.watchedDocuments.set(page, page.document);
      page.run(WATCH_SCRIPT).catch(() => {});
    }
  };

  private readonly beginInMain: BeginNative = (call) => {
    const { requests } = this.core;
    return this.actsOf(requests.current('adopted'))?.begin(call, requests.current('traced') !== undefined);
  };

  /** A page loses a request's id at a timer. Then the call may be for the input or the code that the page was given. */
  private beginInPage(window: number, call: Parameters<BeginNative>[0]): ReturnType<BeginNative> {
    const { attribution } = this.core.tap;
    const working = attribution.workingIn(window);
    const scope = working ?? attribution.suspectedIn(window);
    if (!scope || (!working && trafficOf(scope).page?.given === 'function')) return undefined;
    return this.actsOf(scope)?.begin(call, scope === working, window);
  }
}
