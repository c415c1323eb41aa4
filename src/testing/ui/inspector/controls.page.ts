import { CONTROL_ROLES } from '../roles.js';
import { closest } from './tree.page.js';

export const CONTROL = [
  'a[href], button, input, select, textarea, summary',
  ...CONTROL_ROLES.map((role) => `[role="${role}"]`),
].join();

export function isDisabled(element: Element): boolean {
  const control = closest(element, `${CONTROL}, label`) ?? element;
  const labelled = control instanceof HTMLLabelElement ? control.control : control;
  return Boolean(labelled?.matches(':disabled') || closest(element, '[aria-disabled="true" i]'));
}

export const labelsOf = (element: Element): HTMLLabelElement[] =>
  Array.from((element as HTMLInputElement).labels ?? []);

/** A label stands for its field. */
export const fieldOf = (element: Element): Element =>
  (element instanceof HTMLLabelElement && element.control) || element;
