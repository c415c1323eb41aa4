// What lies on top of other things on purpose.
import { ignoresMouse } from '../inspector/aim.page.js';
import { overlap } from '../inspector/areas.page.js';
import { CONTROL } from '../inspector/controls.page.js';
import { isShown, openPopUps, POP_UP, shareOfWindow } from '../inspector/popUps.page.js';
import {
  closest,
  descendantsOf,
  elementAt,
  everywhere,
  focusedElement,
  holds,
  lineageOf,
  matches,
} from '../inspector/tree.page.js';

const MODAL = 'dialog:modal, [aria-modal="true" i]';
const PASSING = `${POP_UP}, [role="alert"], [role="status"]`;
/** Between a field and the list that drops from it. */
const MAX_GAP = 16;

const isPlaced = (element: Element): boolean => /^(?:fixed|absolute)$/.test(getComputedStyle(element).position);

const isPainted = ({ backgroundColor, backgroundImage, backdropFilter }: CSSStyleDeclaration): boolean =>
  !/^rgba\(.*, 0\)$/.test(backgroundColor) || backgroundImage !== 'none' || backdropFilter !== 'none';

/** It has nothing on it and nothing in front of it, as when a dialog has closed and left it behind. */
function isBare(sheet: Element): boolean {
  const hasOwn =
    sheet.textContent.trim() !== '' ||
    descendantsOf(sheet).some(isShown) ||
    getComputedStyle(sheet).backgroundImage.includes('url(') ||
    ['::before', '::after'].some((pseudo) => getComputedStyle(sheet, pseudo).content !== 'none');
  if (hasOwn || document.getAnimations().length > 0) return false;
  return !everywhere('*').some(
    (other) =>
      other !== sheet && (isPlaced(other) || matches(other, CONTROL)) && isShown(other) && isInFrontOf(sheet, other),
  );
}

function isInFrontOf(backdrop: Element, layer: Element): boolean {
  const { left, top, right, bottom } = overlap(layer.getBoundingClientRect(), backdrop.getBoundingClientRect());
  const hit = elementAt((left + right) / 2, (top + bottom) / 2);
  return hit !== null && holds(layer, hit) && !holds(layer, backdrop);
}

/** A sheet over the whole window that is meant to be there. One that nobody can see is a fault, as is a bare one. */
function findBackdrop(): Element | undefined {
  return lineageOf(elementAt(1, innerHeight - 2)).findLast((element) => {
    const style = getComputedStyle(element);
    if (!isPlaced(element) || shareOfWindow(element) < 0.85 || !isShown(element)) return false;
    const hasContent = Array.from(element.querySelectorAll(CONTROL)).some(isShown);
    const isOverOthers = document
      .elementsFromPoint(innerWidth / 2, innerHeight / 2)
      .concat(document.elementsFromPoint(1, 1))
      .some((other) => !holds(other, element) && !holds(element, other));
    if (openPopUps().length > 0) return true;
    return (isPainted(style) || hasContent) && (isOverOthers || style.position === 'fixed') && !isBare(element);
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
  return (element) =>
    lineageOf(element).some((step) => {
      if (!verdicts.has(step)) verdicts.set(step, isPlaced(step) && isInFrontOf(backdrop, step));
      return verdicts.get(step);
    });
}

/** A menu, a tooltip, a toast or a dialog, which a person can dismiss. */
export function isPassing(cover: Element, covered: Element): boolean {
  const layer = closest(cover, PASSING);
  if (layer) return !holds(layer, covered) && isShown(layer);
  return lineageOf(cover).some((step) => isPlaced(step) && !holds(step, covered) && dropsFromField(step, cover));
}

/** A list or a calendar with no role: it casts a shadow, and touches the field that is in use. */
function dropsFromField(layer: Element, cover: Element): boolean {
  const box = layer.getBoundingClientRect();
  const castsShadow = lineageOf(cover).some(
    (step) => holds(layer, step) && getComputedStyle(step).boxShadow !== 'none',
  );
  if (!castsShadow || box.width >= document.documentElement.clientWidth) return false;
  const focused = focusedElement();
  const fields = [
    ...Array.from(document.querySelectorAll('[aria-expanded="true" i]')),
    ...(focused && matches(focused, CONTROL) ? [focused] : []),
  ];
  return fields.some((field) => {
    const { left, top, right, bottom } = overlap(field.getBoundingClientRect(), box);
    return right > left && top - bottom <= MAX_GAP;
  });
}

/** A menu that shut the mouse out of the page has closed without letting it back in. */
export const isShutToMouse = (): boolean =>
  document.body !== null &&
  ignoresMouse(document.body) &&
  everywhere(CONTROL).some(isShown) &&
  descendantsOf(document.body).every((element) => ignoresMouse(element) || !isShown(element));
