// What the rules ask about an element, beyond where it can be seen.
import { SELF_DRAWN } from '../inspector/controls.page.js';
import { childNodesOf, closest, matches } from '../inspector/tree.page.js';

/** These draw their own text and controls, and clip them as they see fit. */
const EDITOR = `${SELF_DRAWN}, .cm-editor`;
const CODE = `${EDITOR}, pre, code, kbd, samp, var, textarea, [contenteditable]:not([contenteditable="false" i]), [role="code"], [role="textbox"]`;
const DRAWS_NO_TEXT = 'details:not([open]), select, textarea, canvas, video, audio, iframe, object';

export const isInEditor = (element: Element): boolean => closest(element, EDITOR) !== undefined;

export const isInCode = (element: Element): boolean =>
  document.designMode === 'on' || closest(element, CODE) !== undefined;

export const textsOf = (element: Element): Text[] =>
  matches(element, DRAWS_NO_TEXT)
    ? []
    : childNodesOf(element).filter((node): node is Text => node instanceof Text && /\S/.test(node.data));
