// What a person can see of a frame, now or after scrolling. A toast that is transparent, or a folded panel, is not.
import { editorAround } from './controls.page.js';
import { boxesOf } from './tree.page.js';
import { walk } from './walk.page.js';

/** With their styles, which are slow to get again. */
export function seenElements(): Map<Element, CSSStyleDeclaration> {
  const seen = new Map<Element, CSSStyleDeclaration>();
  walk(({ element, style, beyond }) => beyond || seen.set(element, style));
  return seen;
}

export function seenAmong(elements: Element[]): Element[] {
  const seen = seenElements();
  return elements.filter((element) => {
    const shown = editorAround(element) ?? element;
    return seen.has(shown) && boxesOf(shown).length > 0;
  });
}

/** What changes only these moves and hides nothing. The rest are a keyframe's own fields. */
const MERE_LOOK =
  /color|^background|shadow|^outline|^fill|^stroke|^filter|^(?:offset|computedOffset|easing|composite)$/i;

/** Whether something is still sliding or fading into place. */
export const isInMotion = (): boolean =>
  document.getAnimations().some(({ playState, effect }) => {
    if (playState !== 'running' || effect?.getComputedTiming().endTime === Infinity) return false;
    return (effect as KeyframeEffect)
      .getKeyframes()
      .some((frame) => Object.keys(frame).some((key) => !MERE_LOOK.test(key)));
  });
