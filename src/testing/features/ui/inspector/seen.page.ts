// What a person can see of a frame, now or after scrolling. A toast that is transparent, or a folded panel, is not.
import { editorAround, HIDDEN_FIELD } from './controls.page.js';
import { boxesOf, isDrawn, matches, parentOf, shadowRootsIn } from './tree.page.js';
import { walk } from './walk.page.js';

/** With their styles, which are slow to get again. */
export function seenElements(): Map<Element, CSSStyleDeclaration> {
  const seen = new Map<Element, CSSStyleDeclaration>();
  walk(({ element, style, beyond }) => beyond || seen.set(element, style));
  return seen;
}

/** A field is often hidden under a drawing of itself, or inside an editor. */
export function drawingOf(element: Element, seen: ReadonlyMap<Element, unknown>): Element {
  if (seen.has(element) && !matches(element, HIDDEN_FIELD)) return element;
  const isUnderDrawing = matches(element, 'input, textarea, select') && isDrawn(element);
  return editorAround(element) ?? ((isUnderDrawing && parentOf(element)) || element);
}

export function seenAmong(elements: Element[]): Element[] {
  const seen = seenElements();
  return elements.filter((element) => {
    const shown = drawingOf(element, seen);
    return seen.has(shown) && boxesOf(shown).length > 0;
  });
}

/** What changes only these moves and hides nothing. The rest are a keyframe's own fields. */
const MERE_LOOK =
  /color|^background|shadow|^outline|^fill|^stroke|^filter|^(?:offset|computedOffset|easing|composite)$/i;

/** Whether something is still sliding or fading into place. */
export const isInMotion = (): boolean =>
  [document, ...shadowRootsIn(document)]
    .flatMap((root) => root.getAnimations())
    .some(({ playState, effect }) => {
      if (playState !== 'running' || effect?.getComputedTiming().endTime === Infinity) return false;
      return (effect as KeyframeEffect)
        .getKeyframes()
        .some((frame) => Object.keys(frame).some((key) => !MERE_LOOK.test(key)));
    });
