// One pass over what a person can see of a page. What is hidden on purpose is left out.
import { areaInside, fixedArea, overlap, pageArea, reachOf, sizeOf, windowsOverflowSource } from './areas.page.js';
import type { Area } from './areas.page.js';
import { SELF_DRAWN } from './controls.page.js';
import { childNodesOf } from './tree.page.js';

/** These draw their own text and controls, and clip them as they see fit. */
const EDITOR = `${SELF_DRAWN}, .cm-editor`;
const CODE = `${EDITOR}, pre, code, kbd, samp, var, textarea, [contenteditable]:not([contenteditable="false" i]), [role="code"], [role="textbox"]`;

export interface Seen {
  element: Element;
  style: CSSStyleDeclaration;
  box: DOMRect;
  /** Where the element itself can be seen. */
  area: Area;
  /** Where its own text can. */
  inner: Area;
  texts: Text[];
  isInCode: boolean;
  isInEditor: boolean;
  /** The outermost element around it, or itself, that is wholly out of reach. */
  beyond?: Seen;
}

interface Inherited extends Pick<Seen, 'isInCode' | 'isInEditor' | 'beyond'> {
  inFlow: Area;
  absolute: Area;
  fixed: Area;
}

export function walk(visit: (seen: Seen) => void): void {
  const overflowSource = windowsOverflowSource();
  const step = (element: Element, around: Inherited): void => {
    const style = getComputedStyle(element);
    const { display, position } = style;
    if (display === 'none' || style.opacity === '0') return;
    if (display !== 'contents' && !element.checkVisibility()) return;
    const box = element.getBoundingClientRect();
    const isRoot = element === overflowSource || element === document.documentElement;
    const clips =
      !isRoot &&
      element instanceof HTMLElement &&
      style.overflow !== 'visible' &&
      display !== 'inline' &&
      display !== 'contents';
    if (isOnlyForScreenReaders(style, box, clips)) return;

    const isOnTop = position !== 'static' && element.matches(':modal, :popover-open');
    const from = isOnTop ? top : around;
    const area = position === 'fixed' ? from.fixed : position === 'absolute' ? from.absolute : from.inFlow;
    const inner = clips ? areaInside(element, style, box, area) : area;
    const nodes = element instanceof HTMLSelectElement ? [] : childNodesOf(element);
    const isBeyond = sizeOf(box) > 0 && sizeOf(overlap(box, reachOf(area))) === 0;
    const seen: Seen = {
      element,
      style,
      box,
      area,
      inner,
      texts: (element.matches('details:not([open]), textarea, canvas, video, audio, iframe, object')
        ? []
        : nodes
      ).filter((node): node is Text => node instanceof Text && /\S/.test(node.data)),
      isInCode: from.isInCode || element.matches(CODE),
      isInEditor: from.isInEditor || element.matches(EDITOR),
    };
    seen.beyond = (position === 'fixed' && !isBeyond ? undefined : from.beyond) ?? (isBeyond ? seen : undefined);

    if (style.visibility === 'visible' && !inner.isCollapsed) visit(seen);

    const holdsFixed = style.transform !== 'none' || style.translate !== 'none' || style.filter !== 'none';
    const inherited: Inherited = {
      ...seen,
      inFlow: inner,
      absolute: holdsFixed || position !== 'static' ? inner : from.absolute,
      fixed: holdsFixed ? inner : from.fixed,
    };

    for (const node of nodes) if (node instanceof Element) step(node, inherited);
  };
  const page = pageArea();
  const top: Inherited = {
    inFlow: page,
    absolute: page,
    fixed: fixedArea(),
    isInCode: document.designMode === 'on',
    isInEditor: false,
  };
  step(document.documentElement, top);
}

function isOnlyForScreenReaders(style: CSSStyleDeclaration, box: DOMRect, clips: boolean): boolean {
  if (style.position !== 'absolute' && style.position !== 'fixed') return false;
  const isClippedAway =
    /^rect\([01]px, [01]px, [01]px, [01]px\)$/.test(style.clip) || /^inset\((?:50|100)%\)$/.test(style.clipPath);
  return isClippedAway || (clips && box.width <= 1 && box.height <= 1);
}
