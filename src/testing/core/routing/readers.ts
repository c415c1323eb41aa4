import QuickLRU from 'quick-lru';
import type { Reader } from '../../../shared/advice.js';
import type { AppRequest } from '../../../shared/gateway/protocol.js';
import type { RouteHead } from '../../../shared/routeSpec.js';

/** curl has no session, so whoever uses it after this long may be someone else. */
const TIP_REMEMBERED_MS = 5 * 60 * 1000;
const MAX_TIPS = 1000;

/** Tells callers apart by their `User-Agent`, and remembers which tips each has had. */
export class Readers {
  private readonly given = new QuickLRU<string, true>({ maxSize: MAX_TIPS, maxAge: TIP_REMEMBERED_MS });

  constructor(private readonly routes: readonly RouteHead[]) {}

  of({ caller = 'http', userAgent = '' }: Pick<AppRequest, 'caller' | 'userAgent'>): Reader {
    const needsTip = (text: string): boolean => {
      const key = `${userAgent}\n${text}`;
      if (this.given.has(key)) return false;
      this.given.set(key, true);
      return true;
    };
    // A script pays nothing to read a tip, and should get the same reply each time.
    return { caller, routes: this.routes, needsTip: caller === 'client' ? undefined : needsTip };
  }
}
