// Text fields and lists of options.
import { editorText, type Piece } from '../editorText.js';
import { fieldOf, SELF_DRAWN } from './controls.page.js';
import { closest, focusedElement, holds, rootOf, shadowOf } from './tree.page.js';

const TYPED = /^(?:text|search|url|tel|email|password|number)$/;
/** These take no text. A person uses a picker. */
const PICKED = /^(?:date|time|datetime-local|month|week|color|range)$/;

export type FieldKind = 'typed' | 'rich' | 'picked' | 'readonly' | 'select' | 'other';

const isEditor = (element: Element): boolean => (element as HTMLElement).isContentEditable === true;

/** The element that takes the text, for itself, a label, a part of an editor, or a component that wraps one field. */
export function editable(element: Element): Element[] {
  const field = fieldOf(element);
  if (isEditor(field)) return [closest(field, '[contenteditable]:not([contenteditable="false" i])') ?? field];
  const inner = shadowOf(field)?.querySelectorAll('input, textarea, select, [contenteditable]');
  return inner?.length === 1 ? Array.from(inner) : [field];
}

export function kindOf(field: Element): FieldKind {
  if (field instanceof HTMLSelectElement) return 'select';
  if (isEditor(field)) return 'rich';
  if (closest(field, SELF_DRAWN) && field.matches('textarea')) return 'other';
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return 'other';
  if (field.type !== 'textarea' && !TYPED.test(field.type) && !PICKED.test(field.type)) return 'other';
  if (field.readOnly) return 'readonly';
  return PICKED.test(field.type) ? 'picked' : 'typed';
}

/** A page may move the focus on at once, and keys would then go to another element. */
export function takeFocus(element: Element): boolean {
  const field = editable(element)[0] as HTMLElement;
  const hasFocus = (): boolean => {
    const focused = focusedElement(rootOf(field));
    return focused !== null && holds(field, focused);
  };
  const hadFocus = hasFocus();
  if (!hadFocus || !document.hasFocus()) field.focus({ preventScroll: true });
  // The caret would be at the start.
  if (!hadFocus && hasFocus() && /typed|rich/.test(kindOf(field)))
    getSelection()?.modify('move', 'forward', 'documentboundary');
  return hasFocus();
}

/** All of a field, or one part of an editor. */
export function selectText(element: Element): void {
  if (isEditor(element)) getSelection()?.selectAllChildren(element);
  else (element as HTMLInputElement).select();
}

export const isPartOfEditor = (element: Element): boolean => isEditor(element) && editable(element)[0] !== element;

export function isChecked(element: Element): boolean | undefined {
  const field = fieldOf(element);
  return field instanceof HTMLInputElement && /checkbox|radio/.test(field.type) ? field.checked : undefined;
}

/** Whether characters would go anywhere. A widget that has the focus may well take them, and a button does not. */
export function takesText(): boolean {
  const focused = focusedElement();
  if (document.designMode === 'on' || (focused && isEditor(focused))) return true;
  if (!focused || focused.matches('body, html, button:not([role]), a[href]:not([role])')) return false;
  return (
    !focused.matches('input') ||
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

function piecesOf(node: Node, block: Node): Piece[] {
  if (node instanceof HTMLBRElement) return [{ text: '\n', block }];
  if (!(node instanceof Element)) return node instanceof Text ? [{ text: node.data, block }] : [];
  const { display } = getComputedStyle(node);
  const children = display === 'none' ? [] : Array.from(node.childNodes);
  return children.flatMap((child) => piecesOf(child, display.startsWith('inline') ? block : node));
}

/** What the field holds, and the names by which that may be a secret. */
export function contentOf(field: Element): { value: string; names: string[]; isDotted: boolean } {
  const names = ['type', 'name', 'id', 'aria-label', 'autocomplete', 'placeholder'].map((key) =>
    field.getAttribute(key),
  );
  const labels = Array.from((field as HTMLInputElement).labels ?? [], ({ textContent }) => textContent);
  return {
    value: isEditor(field) ? editorText(piecesOf(field, field)) : (field as HTMLInputElement).value,
    names: [...names, ...labels].filter((name) => name !== null),
    isDotted:
      field.matches('[type="password" i]') ||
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
      disabled: option.matches(':disabled') || getComputedStyle(option).display === 'none',
    })),
  };
}

export const optionAt = (field: Element, index: number): Element[] => [
  (field as HTMLSelectElement).options[index] as Element,
];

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
  const isNative = field instanceof HTMLSelectElement && getComputedStyle(field).appearance !== 'base-select';
  return isNative && element !== closest(element, 'label') && !choicesOf(field).isList ? 'select' : undefined;
}
