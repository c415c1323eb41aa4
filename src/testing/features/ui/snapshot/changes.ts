// The lines of the snapshot that a request has changed.
import { z } from 'zod';
import { advice, mention } from '../../../../shared/advice.js';
import type { Deadline } from '../../../../shared/deadline.js';
import { asFailure, type FailureReply } from '../../../../shared/failure.js';
import type { Redactor } from '../../../../shared/secrets/redactor.js';
import type { Core } from '../../../core/feature.js';
import type { Page } from '../../../core/pages/page.js';
import { pageBusy } from '../../../core/pages/pageFailures.js';
import type { Pages } from '../../../core/pages/pages.js';
import { isVisible, ownerOf } from '../../../core/pages/placement.js';
import type { ScopedRequest } from '../../../core/requests/requests.js';
import type { RequestScope } from '../../../core/requests/requestScope.js';
import { targetOf } from '../input/actionAttempt.js';
import { retryOnPage } from '../retryOnPage.js';
import type { Scene } from '../scene/scene.js';
import { sceneFor, type Locator } from '../targets/locator.js';
import { refs } from '../targets/refs.js';
import { untilStill } from '../wake.js';
import { compareLines } from './compareLines.js';
import { lineOf, linesBelow, valueShown } from './line.js';
import { readItems, type Item } from './readItems.js';

const MAX_BYTES = 1400;
/** What is new says more than what has gone. */
const BYTES_KEPT_FOR_REMOVED = 400;
const MAX_TEXT_LENGTH = 200;
const POP_UP = /dialog|menu|alert|tooltip/;
const READ_MS = 1000;
const MOTION_PATIENCE_MS = 500;

export const uiChanges = z.object({ added: z.string().array(), removed: z.string().array() });

export interface UiReport {
  ui?: z.output<typeof uiChanges>;
  omitted: number;
  error?: FailureReply;
}

interface Reading {
  scene: Scene;
  items: Item[];
}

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

const isFocused = ({ states }: Item): boolean => states.includes('focused');

/** The focus moves with nearly every action, and is no change to the line that it leaves. */
const unfocused = (item: Item): Item => ({ ...item, states: item.states.filter((state) => state !== 'focused') });

const wordsOf = (item: Item): string =>
  JSON.stringify([item.role, item.name, valueShown(item), unfocused(item).states]);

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
  const page = asked.window === undefined ? pages.default() : pages.get(asked.window);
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
      : report(before, await read(end.within(2 * READ_MS), MOTION_PATIENCE_MS), targetOf(scope).element, redactor);
}

/** That an action's own target has taken the focus is no news. */
function report(before: Reading, after: Reading, target: number | undefined, redactor: Redactor): UiReport {
  const { added, removed, renewed } = compareLines(before.items, after.items, wordsOf, ({ source }) => source?.id);
  const hadFocus = new Set(before.items.filter(isFocused).map(({ source }) => source?.id));
  const isNews = (item: Item): boolean =>
    added.has(item) || (isFocused(item) && item.source?.id !== target && !hadFocus.has(item.source?.id));
  const shown = [
    ...after.items.filter(isNews),
    ...after.items.filter((item) => item.isOperable && renewed.has(item) && !isNews(item)),
  ];

  let left = MAX_BYTES;
  const take = (items: Item[], spared: number, write: (item: Item) => string): string[] => {
    const lines: string[] = [];
    for (const item of items) {
      const line = write(item);
      const bytes = Buffer.byteLength(JSON.stringify(line)) + 1;
      if (bytes > left - spared) break;
      left -= bytes;
      lines.push(line);
    }
    return lines;
  };
  const refOf = ({ source, isOperable }: Item): string | undefined =>
    source && isOperable ? refs.of(after.scene, source) : undefined;
  const ui = {
    added: take(shown, removed.size > 0 ? BYTES_KEPT_FOR_REMOVED : 0, (item) =>
      lineOf(item, refOf(item), MAX_TEXT_LENGTH, redactor),
    ),
    removed: take(
      before.items.filter((item) => removed.has(item)),
      0,
      (item) => lineOf(unfocused(item), undefined, MAX_TEXT_LENGTH, redactor),
    ),
  };
  const count = shown.length + removed.size;
  return { ui: count > 0 ? ui : undefined, omitted: count - ui.added.length - ui.removed.length };
}
