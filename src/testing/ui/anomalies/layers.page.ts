// What lies on top of other things on purpose.
import { CONTROL } from '../inspector/controls.page.js';
import { closest, elementAt, everywhere, holds, isVisible, lineageOf } from '../inspector/tree.page.js';
import { overlap, sizeOf } from '../inspector/areas.page.js';

const MODAL = 'dialog:modal, [aria-modal="true" i]';
const DIALOG = 'dialog[open], [role="dialog"], [role="alertdialog"]';
const PASSING = `${DIALOG}, :popover-open, [role="menu"], [role="listbox"], [role="tooltip"], [role="alert"], [role="status"]`;

const shareOfWindow = (element: Element): number =>
  sizeOf(overlap(element.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight))) /
  (innerWidth * innerHeight);

const isShown = (element: Element): boolean =>
  isVisible(element) && element.checkVisibility({ opacityProperty: true }) && shareOfWindow(element) > 0;

const isPainted = ({ backgroundColor, backgroundImage, backdropFilter }: CSSStyleDeclaration): boolean =>
  !/^rgba\(.*, 0\)$/.test(backgroundColor) || backgroundImage !== 'none' || backdropFilter !== 'none';

/** A sheet over the whole window that is meant to be there. One that nobody can see is a fault. */
function findBackdrop(): Element | undefined {
  return lineageOf(elementAt(1, innerHeight - 2)).findLast((element) => {
    const style = getComputedStyle(element);
    if (style.position !== 'fixed' && style.position !== 'absolute') return false;
    if (shareOfWindow(element) < 0.85 || !isShown(element)) return false;
    const hasContent = Array.from(element.querySelectorAll(CONTROL)).some(isShown);
    const isOverOthers = document
      .elementsFromPoint(innerWidth / 2, innerHeight / 2)
      .concat(document.elementsFromPoint(1, 1))
      .some((other) => !holds(other, element) && !holds(element, other));
    const isForPopUp = everywhere(PASSING).some(
      (other) => !other.matches('[role="alert"], [role="status"]') && isShown(other),
    );
    return ((isPainted(style) || hasContent) && (isOverOthers || style.position === 'fixed')) || isForPopUp;
  });
}

/** Tells whether an element is in front of every open modal. */
export function frontTest(): (element: Element) => boolean {
  const modals = everywhere(MODAL).filter(isShown);
  if (modals.length > 0) return (element) => lineageOf(element).some((step) => modals.includes(step));
  const backdrop = findBackdrop();
  if (!backdrop) return (element) => !closest(element, '[inert]');

  // A backdrop's dialog may be inside it or beside it. What is beside it is in front if its layer is hit first.
  const verdicts = new Map<Element, boolean>([[backdrop, true]]);
  const isInFront = (layer: Element): boolean => {
    const { left, top, right, bottom } = overlap(layer.getBoundingClientRect(), backdrop.getBoundingClientRect());
    const hit = elementAt((left + right) / 2, (top + bottom) / 2);
    return hit !== null && holds(layer, hit) && !holds(layer, backdrop);
  };
  return (element) =>
    lineageOf(element).some((step) => {
      if (!verdicts.has(step))
        verdicts.set(step, /^(?:fixed|absolute)$/.test(getComputedStyle(step).position) && isInFront(step));
      return verdicts.get(step);
    });
}

/** A menu, a tooltip, a toast or a dialog, which a person can dismiss. */
export function isPassing(cover: Element, covered: Element): boolean {
  const layer = closest(cover, PASSING);
  return layer !== undefined && !holds(layer, covered) && isShown(layer);
}
