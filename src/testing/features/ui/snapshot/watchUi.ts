// Reads the window before and after a request.
import { advice, mention } from '../../../../shared/advice.js';
import type { Deadline } from '../../../../shared/deadline.js';
import { asFailure } from '../../../../shared/failure.js';
import type { Core } from '../../../core/feature.js';
import type { Page } from '../../../core/pages/page.js';
import { pageBusy } from '../../../core/pages/pageFailures.js';
import type { Pages } from '../../../core/pages/pages.js';
import { isVisible, ownerOf } from '../../../core/pages/placement.js';
import type { ScopedRequest } from '../../../core/requests/requests.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import { targetOf } from '../input/actionAttempt.js';
import { retryOnPage } from '../retryOnPage.js';
import { sceneFor, type Locator } from '../targets/locator.js';
import { untilStill } from '../wake.js';
import { linesBelow } from './line.js';
import { readItems, type Item } from './readItems.js';
import { reportChanges, type Reading, type UiReport } from './reportChanges.js';

const POP_UP = /dialog|menu|alert|tooltip/;
const READ_MS = 1000;
const MOTION_PATIENCE_MS = 500;

/** Without indentation, a line such as `list` says nothing. */
const isMereStructure = (item: Item): boolean =>
  linesBelow(item).length > 0 && !item.name && !item.isOperable && item.states.length === 0 && !POP_UP.test(item.role);

const flatten = (items: Item[]): Item[] =>
  items.flatMap((item) => [...(isMereStructure(item) ? [] : [item]), ...flatten(linesBelow(item))]);

/** A line each, since to show or hide a window is often all that an action does. */
const shownWindows = (pages: Pages, own: Page): Item[] =>
  pages
    .all()
    .filter(
      ({ contents }) =>
        isVisible(contents) && (contents === own.contents || ownerOf(contents) !== ownerOf(own.contents)),
    )
    .map(({ id, contents }) => ({
      role: 'window',
      name: id === own.id ? '' : contents.getTitle(),
      states: [`window=${id}`],
      source: undefined,
      isOperable: false,
      children: [],
    }));

/** Resolves once the window has been read. That it cannot be read fails nothing else. */
export async function watchUi(
  core: Core,
  request: ScopedRequest,
  scope: RequestScope,
): Promise<(end: Deadline) => Promise<UiReport>> {
  const failed = (error: unknown): UiReport => ({
    omitted: 0,
    error: asFailure(error).with({ recovery: advice`Read it with ${mention('GET /ui/snapshot')}.` }).reply,
  });
  try {
    const since = await readBefore(core, request, scope);
    return async (end) => (await since?.(end).catch(failed)) ?? { omitted: 0 };
  } catch (error) {
    return async () => failed(error);
  }
}

/** A page that is broken or missing is for the request itself to report. */
async function readBefore(
  { pages, redactor }: Core,
  { window, input, deadline }: ScopedRequest,
  scope: RequestScope,
): Promise<((end: Deadline) => Promise<UiReport | undefined>) | undefined> {
  const ref = [input, input.from, input.to].map((target) => (target as Locator | undefined)?.ref).find(Boolean);
  const asked = sceneFor(pages, { ref }, window);
  const page = pages.lookUp(asked.window);
  if (!page || page.status === 'empty' || page.deadEnd()) return undefined;
  const read = (limit: Deadline, motionMs = 0): Promise<Reading> => {
    const how = { ...asked, window: page.id, deadline: limit, intent: 'glance', isPatient: false } as const;
    const reading = retryOnPage(pages, how, async (scene) => {
      // Or what fades in would be called invisible, and what fades out would still be there.
      await Promise.all(scene.tops.map((top) => untilStill(top, motionMs)));
      const items = flatten(await readItems(scene, redactor, { seesBehind: true }));
      return { scene, items: [...shownWindows(pages, page), ...items] };
    });
    return limit.enforce(reading, () => pageBusy(page.id, limit.ms));
  };
  // The request's own work must be left some time.
  const before = await read(deadline.within(Math.min(READ_MS, Math.ceil(deadline.remaining / 4))));
  return async (end) =>
    page.status === 'closed'
      ? undefined
      : reportChanges(
          before,
          await read(end.within(2 * READ_MS), MOTION_PATIENCE_MS),
          targetOf(scope).element,
          redactor,
        );
}
