// Menus, lists and dialogs that a page has opened over itself.
import { overlap, sizeOf } from './areas.page.js';
import { everywhere, isVisible } from './tree.page.js';

export const POP_UP =
  'dialog[open], [role="dialog"], [role="alertdialog"], :popover-open, [role="menu"], [role="listbox"], [role="tooltip"]';

export const shareOfWindow = (element: Element): number =>
  sizeOf(overlap(element.getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight))) /
  (innerWidth * innerHeight);

export const isShown = (element: Element): boolean =>
  isVisible(element) && element.checkVisibility({ opacityProperty: true }) && shareOfWindow(element) > 0;

export const openPopUps = (): Element[] => everywhere(POP_UP).filter(isShown);
