import { CONTROL_ROLES } from '../roles.js';
import { childNodesOf, closest, descendantsOf, holds, isVisible, lineageOf, matches, shadowOf } from './tree.page.js';

export const CONTROL = [
  'a[href], button, input, select, textarea, summary',
  ...CONTROL_ROLES.map((role) => `[role="${role}"]`),
].join();

/** A person clicks the label of these, and the field itself of any other. */
export const CLICKED_BY_LABEL = '[type="checkbox" i], [type="radio" i], [type="file" i]';
/** The wrappers of a drop-down are hardly taller than its field. */
const FRAME_SLACK = 20;

/** Terminals and editors that take keys in a hidden field, and draw the text themselves. */
export const SELF_DRAWN = '.xterm, .monaco-editor, .CodeMirror, .ace_editor';

export const HIDDEN_FIELD =
  '.xterm-helper-textarea, .inputarea, .native-edit-context, .CodeMirror > div > textarea, .ace_text-input';

/** The terminal or editor whose hidden field this is. */
export const editorAround = (field: Element): Element | undefined =>
  matches(field, HIDDEN_FIELD) ? closest(field, SELF_DRAWN) : undefined;

export function isDisabled(element: Element): boolean {
  const control = closest(element, `${CONTROL}, label`) ?? element;
  const labelled = control instanceof HTMLLabelElement ? control.control : control;
  return matches(labelled, ':disabled') || closest(element, '[aria-disabled="true" i]') !== undefined;
}

export const labelsOf = (element: Element): HTMLLabelElement[] =>
  Array.from((element as HTMLInputElement).labels ?? []);

/** What a person sees and clicks in the place of a field: its labels, editor or frame, or the thumb of a slider. */
export function standInsFor(element: Element): Element[] {
  const { clip, clipPath } = getComputedStyle(element);
  const isClippedAway = element instanceof HTMLInputElement && (clip !== 'auto' || clipPath !== 'none');
  const labels = labelsOf(element);
  return [
    frameOf(element),
    ...labels,
    editorAround(element),
    isClippedAway && labels.length === 0 ? element.parentElement : null,
  ].filter((part) => part != null);
}

/** A drop-down draws its choice over its field, inside one frame. */
function frameOf(field: Element): Element | undefined {
  if (!matches(field, 'input[role="combobox"]')) return undefined;
  const tallest = field.getBoundingClientRect().height + FRAME_SLACK;
  return lineageOf(field)
    .slice(1, 4)
    .findLast(
      (step) =>
        step.getBoundingClientRect().height <= tallest &&
        !step.querySelector('label') &&
        step.querySelectorAll(CONTROL).length === 1,
    );
}

/** The checkbox of a component that is nothing else. The rest of such a component is empty room. */
export function toggleIn(host: Element): Element | undefined {
  const inside = shadowOf(host) ? descendantsOf(host) : [];
  const [toggle, ...others] = inside.filter((element) => matches(element, CONTROL));
  if (!toggle || !matches(toggle, '[type="checkbox" i], [type="radio" i]') || others.length > 0) return undefined;
  const hasText = (element: Element): boolean =>
    childNodesOf(element).some((node) => node instanceof Text && /\S/.test(node.data)) && isVisible(element);
  const isInLabel = (element: Element): boolean => labelsOf(toggle).some((label) => holds(label, element));
  return [host, ...inside].filter(hasText).every(isInLabel) ? toggle : undefined;
}

/** A label, or its text, stands for its field. */
export function fieldOf(element: Element): Element {
  const holder = closest(element, `${CONTROL}, label`);
  return (holder instanceof HTMLLabelElement && holder.control) || element;
}
