import { CONTROL_ROLES } from '../roles.js';
import { closest } from './tree.page.js';

export const CONTROL = [
  'a[href], button, input, select, textarea, summary',
  ...CONTROL_ROLES.map((role) => `[role="${role}"]`),
].join();

/** Terminals and editors that take keys in a hidden field, and draw the text themselves. */
export const SELF_DRAWN = '.xterm, .monaco-editor, .CodeMirror, .ace_editor';

export function isDisabled(element: Element): boolean {
  const control = closest(element, `${CONTROL}, label`) ?? element;
  const labelled = control instanceof HTMLLabelElement ? control.control : control;
  return Boolean(labelled?.matches(':disabled') || closest(element, '[aria-disabled="true" i]'));
}

export const labelsOf = (element: Element): HTMLLabelElement[] =>
  Array.from((element as HTMLInputElement).labels ?? []);

/** What a person sees and clicks in the place of a field: its labels, its editor, or the thumb of a slider. */
export function standInsFor(element: Element): Element[] {
  const editor = element.matches('textarea, [role="textbox"]') ? closest(element, SELF_DRAWN) : undefined;
  const { clip, clipPath } = getComputedStyle(element);
  const isClippedAway = element instanceof HTMLInputElement && (clip !== 'auto' || clipPath !== 'none');
  const labels = labelsOf(element);
  return [...labels, editor, isClippedAway && labels.length === 0 ? element.parentElement : null].filter(
    (part) => part != null,
  );
}

/** A label stands for its field. */
export const fieldOf = (element: Element): Element =>
  (element instanceof HTMLLabelElement && element.control) || element;
