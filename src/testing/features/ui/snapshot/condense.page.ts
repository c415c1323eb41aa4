// Makes few lines of many pieces.
import type { Item } from './item.js';
import { nameByContent, tooltipOf } from './names.page.js';

/** Neighbouring texts that are set in the same block read as one. */
export type Found = Item<Element> & { block?: Element };

const NAMED_BY_CONTENT =
  /^(?:button|link|checkbox|radio|switch|tab|menuitem.*|option|treeitem|heading|.*cell|.*header|tooltip|term)$/;
const MAX_TEXT_AS_NAME = 200;

export const isText = ({ role }: Found): boolean => role === 'text';

export const holdsOperable = ({ isOperable, children }: Found): boolean => isOperable || children.some(holdsOperable);

export function joinText(items: Found[]): Found[] {
  const joined: Found[] = [];
  // Of the last text. To look at the end of a string that keeps growing would copy it each time.
  let tail = '';
  for (const item of items) {
    const last = joined.at(-1);
    const isSameRun =
      last && isText(last) && isText(item) && last.block === item.block && last.states.length === item.states.length;
    if (isSameRun) last.name += /\s/.test(tail) ? item.name.replace(/^ (?! )/, '') : item.name;
    else if (!isText(item) || item.name.trim()) joined.push(item);
    // A space that begins no run still ends the one before it.
    else if (last && isText(last)) last.name += ' ';
    tail = isText(item) ? (item.name.at(-1) ?? tail) : '';
  }
  for (const item of joined) item.name = item.name.trim();
  return joined;
}

/** Says each thing once: in the name, or in the children. */
export function adopt(item: Found, children: Found[], element: Element): void {
  const isAllText = children.every(isText);
  const text = isAllText ? children.map(({ name }) => name).join(' ') : '';
  const [first] = children;
  const tooltip = tooltipOf(element);
  const isPlain = item.role === 'generic';
  // A sign such as × says less than a tooltip does.
  if (!item.name && isAllText && !/[\p{L}\p{N}]/u.test(text)) item.name = tooltip;
  if (item.name) item.children = text === item.name ? [] : children;
  else if (NAMED_BY_CONTENT.test(item.role) && (isAllText || item.isOperable))
    nameByChildren(item, text || nameByContent(element) || tooltip, children);
  else if (isPlain && isAllText && text.length < MAX_TEXT_AS_NAME) item.name = text;
  else if (isPlain && children.length === 1 && first && isIcon(first)) item.name = tooltip || first.name;
  else Object.assign(item, { name: isPlain ? '' : tooltip, children });
}

const isIcon = ({ role, isOperable, children }: Found): boolean =>
  (role === 'image' || role === 'generic') && !isOperable && children.length === 0;

/** Only what can be operated by itself keeps a line of its own. */
function nameByChildren(item: Found, name: string, children: Found[]): void {
  const isMereLabel = (child: Found): boolean =>
    child.role === 'generic' && child.name === name && child.children.length === 0;
  Object.assign(item, { name, children: children.filter((child) => holdsOperable(child) && !isMereLabel(child)) });
}
