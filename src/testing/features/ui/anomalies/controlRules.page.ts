import { pointsIn, reaches } from '../inspector/aim.page.js';
import { overlap, reachOf, sizeOf } from '../inspector/areas.page.js';
import { CLICKED_BY_LABEL, CONTROL, isDisabled, labelsOf } from '../inspector/controls.page.js';
import { inWords } from '../inspector/selectors.page.js';
import { closest, elementAt, holds, isVisible, lineageOf, matches } from '../inspector/tree.page.js';
import type { Seen } from '../inspector/walk.page.js';
import { isInEditor } from './context.page.js';
import { isPassing } from './layers.page.js';

/** Less than this is a sliver at the edge of a scroller. */
const MIN_SIZE = 16;

function isUsable({ element, box, style }: Seen): boolean {
  if (sizeOf(box) < MIN_SIZE || !matches(element, CONTROL) || isInEditor(element)) return false;
  return style.pointerEvents !== 'none' && !isDisabled(element) && !closest(element, '[aria-hidden="true" i]');
}

/** A checkbox or a file field that is styled through its label. */
const hasStandIn = (element: Element): boolean =>
  matches(element, CLICKED_BY_LABEL) && labelsOf(element).some(isVisible);

export function coveredControl(seen: Seen): (() => string) | undefined {
  const { element, box, area } = seen;
  if (sizeOf(overlap(box, area.inView)) < MIN_SIZE || !isUsable(seen) || hasStandIn(element)) return undefined;
  const points = Array.from(element.getClientRects()).flatMap((line) => pointsIn(overlap(line, area.inView)));
  let cover: Element | undefined;
  for (const { x, y } of points) {
    const hit = elementAt(x, y);
    if (!hit || reaches(element, hit) || holds(hit, element) || isPassing(hit, element)) return undefined;
    cover ??= hit;
  }
  if (!cover || scrollsClear(seen, cover)) return undefined;
  return () => `${inWords(cover)} lies over it, and takes its clicks.`;
}

/** Under a bar that stays put, from which scrolling frees it. */
function scrollsClear({ element, box, area: { scroller, inView } }: Seen, cover: Element): boolean {
  if (!scroller) return false;
  const isPinned = (step: Element): boolean => /^(?:fixed|sticky)$/.test(getComputedStyle(step).position);
  const bar = lineageOf(cover).find(isPinned) ?? (holds(scroller, cover) ? undefined : cover);
  if (!bar || holds(bar, element)) return false;
  const edges = bar.getBoundingClientRect();
  const { scrollTop, scrollLeft, scrollHeight, clientHeight, scrollWidth, clientWidth } = scroller;
  const [middle, centre] = [(box.top + box.bottom) / 2, (box.left + box.right) / 2];
  return (
    (edges.bottom < inView.bottom && middle + scrollTop > edges.bottom) ||
    (edges.top > inView.top && middle - (scrollHeight - clientHeight - scrollTop) < edges.top) ||
    (edges.right < inView.right && centre + scrollLeft > edges.right) ||
    (edges.left > inView.left && centre - (scrollWidth - clientWidth - scrollLeft) < edges.left)
  );
}

/** A drawer or a slide that waits beside the window. Rows that run off its bottom are no such thing. */
export function isPutAway({ beyond, element, box }: Seen): boolean {
  if (!beyond || beyond.element === element) return false;
  const { style, area, box: outer } = beyond;
  const isBeside = outer.right <= area.x.start || outer.left >= area.x.end;
  const isMoved = style.transform !== 'none' || style.translate !== 'none';
  const isPlaced = isBeside || style.position === 'absolute' || style.position === 'fixed';
  return isMoved || (isPlaced && sizeOf(outer) > 2 * sizeOf(box));
}

export function offscreenControl(seen: Seen): (() => string) | undefined {
  const { element, box, area, beyond } = seen;
  const isMostlyOut = beyond !== undefined || sizeOf(overlap(box, reachOf(area))) < sizeOf(box) / 5;
  if (!isMostlyOut || !isUsable(seen) || isPutAway(seen) || hasStandIn(element)) return undefined;
  // A skip link comes into view when it has the focus.
  if (matches(element, 'a[href^="#"]:not([href="#"], [href^="#/"]), [tabindex="-1"], .sr-only, .visually-hidden'))
    return undefined;
  const place = `It is at ${Math.round(box.x)}, ${Math.round(box.y)}`;
  const clipper = box.right <= area.x.start || box.left >= area.x.end ? area.x.clipper : area.y.clipper;
  const isWindow = !clipper || clipper === document.documentElement || clipper === document.scrollingElement;
  return () =>
    `${place}, outside ${isWindow ? `the window of ${innerWidth} × ${innerHeight}` : inWords(clipper)}, and no scrolling brings it in.`;
}
