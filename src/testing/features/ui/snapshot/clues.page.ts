// What tells a control with no name from the next, so that a reader can do without a screenshot.
import { descendantsOf } from '../inspector/tree.page.js';

/** As the usual icon sets name their classes. Sizes and styles share the prefix. */
const ICON_CLASS =
  /(?:^|\s)(?:lucide|fa|codicon|mdi|bi|ri|ti|pi|octicon|anticon|tabler-icon|feather|el-icon|icon|carbon:)-?(?<=[-:])(?!(?:solid|regular|light|fw|xs|sm|lg|\dx|button|btn|wrapper|container)(?:\s|$))([a-z][\w-]*)/;
/** Such as `close-btn` or `StyledResetButton-sc-1`, and not a library's class for any button. */
const BUTTON_CLASS = /(?:^|\s)_?(?!icon|mui|mat-)([a-z][a-z-]{4,}(?:button|btn))(?![a-z])/i;
const MAX_LENGTH = 40;

function iconIn(element: Element): string | undefined {
  const nameOf = (part: Element): string | undefined =>
    part.getAttribute('data-icon') ??
    /^(\w+)Icon$/.exec(part.getAttribute('data-testid') ?? '')?.[1] ??
    ICON_CLASS.exec(part.getAttribute('class') ?? '')?.[1];
  return [element, ...descendantsOf(element)].map(nameOf).findLast(Boolean);
}

/** As a state of the item, if there is any. A query is left out, since it may hold a secret. */
export function clueTo(element: Element): string[] {
  const clues = {
    icon: iconIn(element),
    href: element.getAttribute('href')?.replace(/\?.*|^#$/s, ''),
    // One with a number is most often made up by a framework.
    id: /^\D+$/.exec(element.getAttribute('id') ?? element.getAttribute('data-testid') ?? '')?.[0],
    class: BUTTON_CLASS.exec(element.getAttribute('class') ?? '')?.[1],
  };
  const [kind, clue] = Object.entries(clues).find(([, value]) => value && /^[^\s"\]]+$/.test(value)) ?? [];
  return clue && clue.length <= MAX_LENGTH ? [`${kind}=${clue}`] : [];
}
