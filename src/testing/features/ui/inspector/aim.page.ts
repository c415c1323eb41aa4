// Where the mouse can reach an element, or why it cannot.
import { CLICKED_BY_LABEL, CONTROL, editorAround, isDisabled, standInsFor } from './controls.page.js';
import { idOf } from './ids.page.js';
import { openPopUps } from './popUps.page.js';
import { scrollUndoer } from './scrolling.page.js';
import { inWords, selectorOf } from './selectors.page.js';
import {
  boxesOf,
  closest,
  elementAt,
  holds,
  isVisible,
  lineageOf,
  matches,
  parentOf,
  rootOf,
  slotsOfTextIn,
} from './tree.page.js';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Obstacle {
  reason: 'not-visible' | 'disabled' | 'covered' | 'not-editable';
  /** Completes "The target …". */
  how: string;
  coveredBy?: string;
}

/** The best point comes first. */
export type Aim = { points: Point[] } | { obstacle: Obstacle };

export interface Aiming {
  needsEnabled: boolean;
  mayScroll: boolean;
  /** Only this point of the element will do. */
  position?: Point;
}

const SPOTS = [0.5, 0.2, 0.8];

/** A row may have its own controls, and a branch its own rows. */
const TAKES_ITS_CLICKS = `${CONTROL}, [role="treeitem"], [role="option"]`;
/** In turn, since a sticky row or column may lie over any one of these places. */
const PLACES: ScrollIntoViewOptions[] = [
  { block: 'center', inline: 'center' },
  { block: 'start', inline: 'start' },
  { block: 'end', inline: 'end' },
];

const DISABLED: Obstacle = { reason: 'disabled', how: 'is disabled' };
const OUT_OF_REACH: Obstacle = { reason: 'not-visible', how: 'is not visible: scrolling does not bring it into view' };

/** The middle first, of the part that is in the viewport. */
export function pointsIn({ left, top, right, bottom }: Pick<DOMRect, 'left' | 'top' | 'right' | 'bottom'>): Point[] {
  const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
  const [width, height] = [Math.min(right, innerWidth) - x, Math.min(bottom, innerHeight) - y];
  if (width <= 0 || height <= 0) return [];
  return SPOTS.flatMap((down) => SPOTS.map((across) => ({ x: x + width * across, y: y + height * down })));
}

export const ignoresMouse = (element: Element): boolean => getComputedStyle(element).pointerEvents === 'none';

/** A click on a label goes to its field, and one on an icon that ignores the mouse goes to the button around it. */
export function reaches(element: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if ([element, ...standInsFor(element)].some((part) => holds(part, hit))) return true;
  // A hit on slotted text is reported as one on the host.
  if (slotsOfTextIn(hit).some((slot) => holds(element, slot))) return true;
  return ignoresMouse(element) && hit === closest(element, CONTROL);
}

export function aim(element: Element, aiming: Aiming): Aim {
  const { needsEnabled, mayScroll } = aiming;
  const parts = partsOf(element);
  const [first] = parts;
  if (!first) return { obstacle: { reason: 'not-visible', how: `is not visible: ${whyHidden(element)}` } };
  if (needsEnabled && isDisabled(element)) return { obstacle: DISABLED };
  const aimAfter = (place?: ScrollIntoViewOptions): Aim => {
    if (place) first.scrollIntoView({ ...place, behavior: 'instant' });
    return aimInPlace(element, parts, aiming);
  };
  const usual = aimAfter(mayScroll ? { block: 'center', inline: 'nearest' } : undefined);
  if (!mayScroll || 'points' in usual) return usual;
  const undo = scrollUndoer(first);
  for (const place of PLACES) {
    const other = aimAfter(place);
    if ('points' in other) return other;
  }
  undo();
  return usual;
}

/** What a person would click, for this element. */
function partsOf(element: Element): Element[] {
  const standIns = standInsFor(element).filter(isVisible);
  const isSpeck = standIns.length > 0 && boxesOf(element).every(({ width, height }) => width <= 2 || height <= 2);
  if (isSpeck || !isVisible(element)) return standIns;
  return [element, ...standIns.filter((part) => !matches(part, 'label') || matches(element, CLICKED_BY_LABEL))];
}

/** An open branch of a tree is its own row, and not those below it. */
function ownBoxesOf(element: Element): DOMRect[] {
  const rows = matches(element, '[role="treeitem"]') ? element.querySelectorAll('[role="treeitem"]') : [];
  const end = Array.from(rows).find(isVisible)?.getBoundingClientRect().top ?? Infinity;
  return boxesOf(element).map(
    ({ x, y, width, height }) => new DOMRect(x, y, width, end > y ? Math.min(height, end - y) : height),
  );
}

/** How a position within an element counts, which is as a mouse event's `offsetX` does. The size is in those units. */
export function gridOf(target: Element): Box & { scale: number } {
  const element = editorAround(target) ?? target;
  const { x, y, width, height } = element.getBoundingClientRect();
  const { offsetWidth = 0 } = element as HTMLElement;
  // That is rounded, and the box is not.
  const scale = offsetWidth > 0 && Math.abs(width - offsetWidth) >= 1 ? width / offsetWidth : 1;
  const corner = { x: x + element.clientLeft * scale, y: y + element.clientTop * scale };
  return { ...corner, width: width / scale, height: height / scale, scale };
}

function aimInPlace(element: Element, parts: Element[], { needsEnabled, position }: Aiming): Aim {
  const grid = gridOf(element);
  const points = position
    ? [{ x: grid.x + position.x * grid.scale, y: grid.y + position.y * grid.scale }]
    : parts.flatMap(ownBoxesOf).flatMap(pointsIn);
  const tries = points.map((point) => ({ point, hit: elementAt(point.x, point.y, rootOf(element)) }));
  // A disabled button often leaves the mouse to a wrapper, which has its tooltip.
  const isWrapper = (hit: Element | null): boolean =>
    !needsEnabled && ignoresMouse(element) && hit !== null && !matches(hit, 'html') && holds(hit, element);
  const good = tries.filter(({ hit }) => reaches(element, hit) || isWrapper(hit));
  // The middle of a row may be its Delete button.
  const isOwn = (hit: Element): boolean => {
    const control = closest(hit, TAKES_ITS_CLICKS);
    return !control || holds(control, element);
  };
  const own = good.filter(({ hit }) => isOwn(hit as Element));
  const usable = own.length > 0 ? own : good;
  const [best] = usable;
  // A component's own button is inside it.
  if (needsEnabled && best && isDisabled(best.hit as Element)) return { obstacle: DISABLED };
  return best ? { points: usable.map(({ point }) => point) } : { obstacle: obstacleAt(element, tries[0]?.hit) };
}

/** Takes a point in a frame to the document around it. */
export function aimThrough(frame: Element, inner: Point): Aim {
  const { x, y } = boxThrough(frame, { ...inner, width: 0, height: 0 });
  const hit = elementAt(x, y, rootOf(frame));
  return hit && holds(frame, hit) ? { points: [{ x, y }] } : { obstacle: obstacleAt(frame, hit) };
}

/** What is at a point, with the point's position in that, and in the frame that it may hold. */
export function spotAt({ x, y }: Point): { id: number; position: Point; inFrame: Point } | undefined {
  const hit = elementAt(x, y);
  if (!hit) return undefined;
  const element = closest(hit, 'webview') ?? hit;
  const [grid, unit] = [gridOf(element), boxThrough(element, { x: 0, y: 0, width: 1, height: 1 })];
  return {
    id: idOf(element),
    position: { x: (x - grid.x) / grid.scale, y: (y - grid.y) / grid.scale },
    inFrame: { x: (x - unit.x) / unit.width, y: (y - unit.y) / unit.height },
  };
}

export function boxThrough(frame: Element, { x, y, width, height }: Box): Box {
  const outer = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = outer.width / (frame as HTMLElement).offsetWidth || 1;
  return {
    x: outer.x + (frame.clientLeft + parseFloat(paddingLeft) + x) * scale,
    y: outer.y + (frame.clientTop + parseFloat(paddingTop) + y) * scale,
    width: width * scale,
    height: height * scale,
  };
}

function obstacleAt(element: Element, hit: Element | null | undefined): Obstacle {
  // Some menus and dialogs shut the mouse out of the whole page while they are open.
  const popUp = document.body && ignoresMouse(document.body) ? openPopUps().at(-1) : undefined;
  const modal = Array.from(document.querySelectorAll('dialog:modal')).at(-1) ?? popUp;
  const cover = modal && !holds(modal, element) ? modal : hit;
  if (cover && !holds(cover, element))
    return { reason: 'covered', how: `is covered by ${inWords(cover)}`, coveredBy: selectorOf(cover) };
  if (closest(element, '[inert]')) return { reason: 'disabled', how: 'is disabled: it is inert' };
  if (!ignoresMouse(element)) return OUT_OF_REACH;
  const source = lineageOf(element).find(
    (step) => !parentOf(step) || !ignoresMouse(parentOf(step) as Element),
  ) as Element;
  return {
    reason: 'disabled',
    how: `is disabled: ${source === element ? 'it' : selectorOf(source)} has pointer-events: none`,
  };
}

function whyHidden(element: Element): string {
  const undisplayed = lineageOf(element).find((step) => getComputedStyle(step).display === 'none');
  if (undisplayed) return `${undisplayed === element ? 'it' : selectorOf(undisplayed)} has display: none`;
  if (getComputedStyle(element).visibility !== 'visible') return 'it has visibility: hidden';
  return element.checkVisibility() ? 'it has no size' : 'what is around it is collapsed';
}
