// One pass over what a person can see of a page. What is hidden on purpose is left out.
import {
  areaInside,
  fixedArea,
  growingFrom,
  overlap,
  pageArea,
  reachOf,
  sizeOf,
  windowsOverflowSource,
} from './areas.page.js';
import type { Area } from './areas.page.js';
import { childElementsOf, matches } from './tree.page.js';

const OPAQUE = { opacityProperty: true };

export interface Seen {
  element: Element;
  style: CSSStyleDeclaration;
  box: DOMRect;
  /** Where the element itself can be seen. */
  area: Area;
  /** Where its own text can. */
  inner: Area;
  /** The outermost element around it, or itself, that is wholly out of reach. */
  beyond: Seen | undefined;
  /** None for the root, and for what is drawn on top of all else. */
  parent: Seen | undefined;
}

/** The element that clips one with this position, if any does. */
function containerFor(position: string, parent: Seen | undefined): Seen | undefined {
  if (!parent || (position !== 'absolute' && position !== 'fixed')) return parent;
  const { style } = parent;
  const holdsFixed = style.transform !== 'none' || style.translate !== 'none' || style.filter !== 'none';
  return holdsFixed || (position === 'absolute' && style.position !== 'static')
    ? parent
    : containerFor(position, parent.parent);
}

export function walk(visit: (seen: Seen) => void): void {
  const [root, overflowSource, page, fixed] = [
    document.documentElement,
    windowsOverflowSource(),
    pageArea(),
    fixedArea(),
  ];
  const step = (element: Element, around?: Seen): void => {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display !== 'contents' && !element.checkVisibility(OPAQUE)) return;
    const { position } = style;
    const box = element.getBoundingClientRect();
    const clips =
      display !== 'inline' &&
      display !== 'contents' &&
      element !== overflowSource &&
      element !== root &&
      element instanceof HTMLElement &&
      (style.overflowX !== 'visible' || style.overflowY !== 'visible');
    if ((position === 'absolute' || position === 'fixed') && isOnlyForScreenReaders(style, box, clips)) return;

    const parent = position !== 'static' && matches(element, ':modal, :popover-open') ? undefined : around;
    const area = containerFor(position, parent)?.inner ?? (position === 'fixed' ? fixed : page);
    const inner = isPutOff(element, style) ? growingFrom(area) : clips ? areaInside(element, style, box, area) : area;
    const isBeyond = sizeOf(box) > 0 && sizeOf(overlap(box, reachOf(area))) === 0;
    const seen: Seen = { element, style, box, area, inner, beyond: undefined, parent };
    seen.beyond = (position === 'fixed' && !isBeyond ? undefined : parent?.beyond) ?? (isBeyond ? seen : undefined);
    if (style.visibility === 'visible' && !inner.isCollapsed) visit(seen);
    if (element instanceof HTMLSelectElement) return;
    for (const child of childElementsOf(element)) step(child, seen);
  };
  step(root);
}

const isPutOff = (element: Element, style: CSSStyleDeclaration): boolean =>
  style.contentVisibility === 'auto' &&
  element.firstElementChild?.checkVisibility({ contentVisibilityAuto: true }) !== true;

function isOnlyForScreenReaders(style: CSSStyleDeclaration, box: DOMRect, clips: boolean): boolean {
  const isClippedAway =
    /^rect\([01]px, [01]px, [01]px, [01]px\)$/.test(style.clip) || /^inset\((?:50|100)%\)$/.test(style.clipPath);
  return isClippedAway || (clips && box.width <= 1 && box.height <= 1);
}
