import { ok } from '../../../ipc/envelope.js';
import { now, roundMs } from '../../../shared/clock.js';
import type { Reply } from '../../../shared/failure.js';
import type { Context } from '../../core/routing/route.js';
import { retryOnPage, type Retry, type Wake } from './retryOnPage.js';
import type { Scene } from './scene/scene.js';
import { sceneFor, type Locator } from './targets/locator.js';

/** Retries on the page that the request or its ref names, and makes a reply of the result. */
export function replyFromPage<Data>(
  { pages, window, deadline }: Context,
  locator: Locator | undefined,
  how: Omit<Retry, 'window' | 'deadline' | 'isWhole'> & { isWhole?: boolean },
  attempt: (scene: Scene, wake: Wake) => Promise<Data>,
): Promise<Reply<Data>> {
  const startedAt = now();
  return retryOnPage(pages, { ...sceneFor(pages, locator, window), ...how, deadline }, async (scene, wake) => ({
    ...ok(await attempt(scene, wake)),
    meta: { window: scene.subject.id, ms: how.isPatient ? roundMs(now() - startedAt) : undefined },
  }));
}
