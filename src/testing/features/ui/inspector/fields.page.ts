// Text fields and lists of options.
import { CONTROL, editorAround, fieldOf, HIDDEN_FIELD, labelsOf, SELF_DRAWN } from './controls.page.js';
import { drawnLines } from './editors.page.js';
import { closest, focusedElement, holds, matches, parentOf, rootOf, shadowOf } from './tree.page.js';

const TYPED = /^(?:text|search|url|tel|email|password|number)$/;
/** These take no text. A person uses a picker. */
const PICKED = /^(?:date|time|datetime-local|month|week|color|range)$/;

const NAMING = ['type', 'name', 'id', 'aria-label', 'autocomplete', 'placeholder', 'title'];

export type FieldKind = 'typed' | 'rich' | 'picked' | 'readonly' | 'select' | 'editor' | 'terminal' | 'other';

const isNative = (field: Element): field is HTMLInputElement | HTMLTextAreaElement =>
  field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;

const isEditor = (element: Element): boolean => (element as HTMLElement).isContentEditable === true;

/** The element that takes the text, for itself, a label, a part of an editor, or a component that wraps one field. */
export function editable(element: Element): Element {
  const field = fieldOf(element);
  if (isEditor(field)) return closest(field, '[contenteditable]:not([contenteditable="false" i])') ?? field;
  const hidden = !matches(field, CONTROL) && hiddenFieldFor(field);
  if (hidden) return hidden;
  const inner = shadowOf(field)?.querySelectorAll('input, textarea, select, [contenteditable]');
  return inner?.length === 1 ? (inner[0] as Element) : field;
}

export const isEditorRoot = (element: Element): boolean =>
  element.hasAttribute('contenteditable') && isEditor(element) && !matches(parentOf(element), ':read-write');

/** For a part of a terminal or an editor, or the element that one has been put in. */
function hiddenFieldFor(element: Element): Element | null | undefined {
  const inside = matches(element, 'body') ? [] : element.querySelectorAll(`:scope > :is(${SELF_DRAWN})`);
  return (closest(element, SELF_DRAWN) ?? (inside.length === 1 ? inside[0] : undefined))?.querySelector(HIDDEN_FIELD);
}

export function kindOf(field: Element): FieldKind {
  if (field instanceof HTMLSelectElement) return 'select';
  if (isEditor(field)) return 'rich';
  const editor = editorAround(field);
  if (editor && (field as HTMLTextAreaElement).readOnly) return 'readonly';
  if (editor) return matches(editor, '.xterm') ? 'terminal' : 'editor';
  if (!isNative(field)) return 'other';
  if (field.type !== 'textarea' && !TYPED.test(field.type) && !PICKED.test(field.type)) return 'other';
  if (field.readOnly) return 'readonly';
  return PICKED.test(field.type) ? 'picked' : 'typed';
}

/** A page may move the focus on at once, and keys would then go to another element. */
export function takeFocus(element: Element): boolean {
  const field = editable(element) as HTMLElement;
  const hasFocus = (): boolean => {
    const focused = focusedElement(rootOf(field));
    return focused !== null && holds(field, focused);
  };
  const hadFocus = hasFocus();
  if (!document.hasFocus() && window !== top) window.focus();
  if (!hadFocus || !document.hasFocus()) field.focus({ preventScroll: true });
  // A body has the focus by default, with no caret.
  const lacksCaret = isEditor(field) && getSelection()?.rangeCount === 0;
  if (lacksCaret) getSelection()?.collapse(field);
  // The caret would be at the start.
  if ((!hadFocus || lacksCaret) && hasFocus() && /typed|rich/.test(kindOf(field)))
    getSelection()?.modify('move', 'forward', 'documentboundary');
  return hasFocus();
}

/** All of a field, or one part of an editor. */
export function selectText(element: Element): void {
  if (isEditor(element)) getSelection()?.selectAllChildren(element);
  else (element as HTMLInputElement).select();
}

export const isPartOfEditor = (element: Element): boolean => isEditor(element) && editable(element) !== element;

export function isChecked(element: Element): boolean | undefined {
  const field = fieldOf(element);
  return field instanceof HTMLInputElement && /checkbox|radio/.test(field.type) ? field.checked : undefined;
}

/** Whether characters would go anywhere. A widget that has the focus may well take them, and a button does not. */
export function takesText(): boolean {
  const focused = focusedElement();
  if (document.designMode === 'on' || (focused && isEditor(focused))) return true;
  if (!focused || matches(focused, 'body, html, button:not([role]), a[href]:not([role])')) return false;
  return (
    !matches(focused, 'input') ||
    (kindOf(focused) !== 'other' && (kindOf(focused) !== 'readonly' || focused.role !== null))
  );
}

/** Why the field would not keep this text as it is, if it would not. */
export function objectionTo(field: Element, text: string): string | undefined {
  const { maxLength = -1 } = field as HTMLInputElement;
  if (maxLength >= 0 && text.length > maxLength) return `Give at most ${maxLength} characters, its maxlength.`;
  if (field instanceof HTMLInputElement && /[\r\n]/.test(text))
    return 'It holds one line. To press Enter after it, use the press action.';
  return accepts(field, text)
    ? undefined
    : 'Give it as the field holds it: 12.5, 2030-01-31, 14:30 or #ff8800, within its range and step.';
}

function accepts(field: Element, text: string): boolean {
  if (!(field instanceof HTMLInputElement) || !(PICKED.test(field.type) || field.type === 'number')) return true;
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = text;
  return trial.value.toLowerCase() === text.toLowerCase();
}

export function setValue(field: Element, text: string): void {
  if ((field as HTMLInputElement).value === text) return;
  (field as HTMLInputElement).value = text;
  announceChange(field);
}

function announceChange(field: Element): void {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** A text or a line break, and the block whose lines it is set in. */
interface Piece {
  text: string;
  block: Node;
}

/** An editor's text as its writer sees it. `innerText` would count each empty line twice. */
function editorText(editor: Element): string {
  const blocks: Piece[] = [];
  for (const { text, block } of piecesOf(editor, editor)) {
    const last = blocks.at(-1);
    if (last?.block === block) last.text += text;
    else blocks.push({ text, block });
  }
  return blocks.map(({ text }) => text.replace(/\n$/, '')).join('\n');
}

function piecesOf(node: Node, block: Node): Piece[] {
  if (node instanceof HTMLBRElement) return [{ text: '\n', block }];
  if (!(node instanceof Element)) return node instanceof Text ? [{ text: node.data, block }] : [];
  const { display } = getComputedStyle(node);
  const children = display === 'none' || node.ariaHidden === 'true' ? [] : Array.from(node.childNodes);
  return children.flatMap((child) => piecesOf(child, display.startsWith('inline') ? block : node));
}

/** Those by which what a field holds may be a secret. */
export function namesOf(field: Element): string[] {
  const labels = [...labelsOf(field), ...(field.ariaLabelledByElements ?? [])].map(({ textContent }) => textContent);
  return [...NAMING.flatMap((key) => field.getAttribute(key) ?? []), ...labels];
}

export function contentOf(field: Element): { value: string; isDotted: boolean } {
  return {
    value: editorAround(field) ? drawnLines(field) : isNative(field) ? field.value : editorText(field),
    isDotted:
      matches(field, '[type="password" i]') ||
      getComputedStyle(field).getPropertyValue('-webkit-text-security') !== 'none',
  };
}

export interface Choices {
  multiple: boolean;
  /** Its options are drawn in the page, not in a pop-up. */
  isList: boolean;
  options: { value: string; label: string; selected: boolean; disabled: boolean }[];
}

export function choicesOf(field: Element): Choices {
  const { multiple, size, options } = field as HTMLSelectElement;
  return {
    multiple,
    isList: size > 1 || (multiple && size !== 1),
    options: Array.from(options, (option) => ({
      value: option.value,
      label: option.label,
      selected: option.selected,
      disabled: matches(option, ':disabled') || getComputedStyle(option).display === 'none',
    })),
  };
}

export const optionAt = (field: Element, index: number): Element =>
  (field as HTMLSelectElement).options[index] as Element;

export function setSelection(field: Element, indexes: number[], isSilent: boolean): void {
  const options = Array.from((field as HTMLSelectElement).options);
  if (options.every(({ selected }, index) => selected === indexes.includes(index))) return;
  for (const [index, option] of options.entries()) option.selected = indexes.includes(index);
  if (!isSilent) announceChange(field);
}

/** A click on these opens a native pop-up, which would take the person's mouse. */
export function opensPicker(element: Element): 'select' | 'fill' | undefined {
  const field = closest(element, 'select') ?? fieldOf(element);
  if (field instanceof HTMLInputElement) return field.type === 'color' ? 'fill' : undefined;
  const hasPopUp = field instanceof HTMLSelectElement && getComputedStyle(field).appearance !== 'base-select';
  return hasPopUp && holds(field, element) && !choicesOf(field).isList ? 'select' : undefined;
}
