// Turns a document into the few items that a reader needs. Chromium's accessibility tree has much the same, and takes
// ten times as long to read.
import { CLICKED_BY_LABEL } from '../inspector/controls.page.js';
import { isEditorRoot, namesOf } from '../inspector/fields.page.js';
import { note } from '../inspector/identity.page.js';
import { idOf } from '../inspector/ids.page.js';
import { hasClickListener } from '../inspector/listeners.page.js';
import { POP_UP } from '../inspector/popUps.page.js';
import { drawingOf, seenElements } from '../inspector/seen.page.js';
import { generatedText, isInline } from '../inspector/text.page.js';
import {
  childNodesOf,
  everywhere,
  focusedElement,
  holds,
  isDrawn,
  lineageOf,
  matches,
  parentOf,
} from '../inspector/tree.page.js';
import { CONTROL_ROLES, PICKER_ROLES } from '../roles.js';
import type { Item, Valued } from './item.js';
import { clueTo } from './clues.page.js';
import { asDrawn, fieldsInNames, givenName, valueOf } from './names.page.js';
import { adopt, holdsOperable, isText, joinText, type Found } from './condense.page.js';
import { isFocusable, roleOf, statesOf } from './roles.page.js';

const OPERABLE = new Set([...CONTROL_ROLES, ...PICKER_ROLES, 'listbox', 'option', 'treeitem', 'canvas']);
/** Their insides only repeat their value. */
const FIELDS = new Set(['textbox', 'searchbox', 'spinbutton', ...PICKER_ROLES]);
const GAUGE = /^(?:slider|progressbar|meter)$/;
const HAS_LEVEL = 'input, progress, meter, [aria-valuetext], [aria-valuenow]';
/** These say nothing unless they have a name. */
const WRAPPERS = new Set([
  ...['generic', 'none', 'paragraph', 'group', 'rowgroup', 'separator', 'scrollbar'],
  ...['strong', 'emphasis', 'code', 'mark', 'time', 'subscript', 'superscript'],
]);
const SHOWN_EMPTY = /^(?:cell|gridcell|progressbar|iframe|webview)$/;
const NO_CONTENT = 'img, br, iframe, frame, webview, object, canvas, video, audio, input, textarea';
const HIDDEN = '[inert], [aria-hidden="true" i]:not(html, body, :focus-within)';
const PLAIN_TAG = /^(?:div|span|p|b|i|em|strong)$/;
const DRAG_CURSOR = /^(?:grab|move|.*-resize)$/;

interface Around {
  block: Element;
  cursor: string;
}

/** With `scopes`, only what is inside those elements. With `seesBehind`, also what a modal has put out of reach. */
export function readItems(
  scopes?: Element[],
  seesBehind = false,
): { items: Item<number>[]; fields: Valued[]; moment: number } {
  const sources = new Set<Element>();
  const pack = (found: Found): Item<number> => {
    const { role, name, value, valueNames, edited, states, source, isOperable, isOpaque } = found;
    sources.add(source);
    const children = found.children.map(pack);
    return { role, name, value, valueNames, edited, states, source: idOf(source), isOperable, isOpaque, children };
  };
  const items = itemsInDocument(scopes, seesBehind).map(pack);
  const fields = Array.from(fieldsInNames, valued);
  fieldsInNames.clear();
  return { items, fields, moment: note([...sources]) };
}

export function itemsInDocument(scopes?: Element[], seesBehind = false): Found[] {
  const modals = seesBehind ? [] : everywhere('dialog:modal');
  const focused = focusedElement();
  const front =
    modals.findLast((modal) => focused && holds(modal, focused)) ?? modals.at(-1) ?? document.documentElement;
  const wanted = new Set(scopes?.map((scope) => (holds(scope, front) ? front : scope)) ?? [front]);
  const isRoot = (element: Element): boolean => {
    // A modal is in reach, whatever lies around it.
    const lineage = lineageOf(element);
    const outer = lineage.slice(1, lineage.indexOf(front) + 1);
    return lineage.includes(front) && !outer.some((step) => wanted.has(step) || matches(step, HIDDEN));
  };
  // A page that draws its own modal hides all that lies beside the way up from it.
  const aroundPopUps = new Set(
    seesBehind
      ? everywhere(POP_UP)
          .filter(isDrawn)
          .flatMap((popUp) => lineageOf(popUp).slice(1))
      : [],
  );
  const isHidden = (element: Element): boolean =>
    matches(element, HIDDEN) && !aroundPopUps.has(parentOf(element) as Element);
  const reader = new Reader(seenElements(), focused, isHidden);
  const roots = [...wanted].filter((root) => root && isRoot(root));
  return joinText(roots.flatMap((root) => reader.itemsOf(root, { block: root, cursor: 'auto' })));
}

class Reader {
  /** A field's own `labels` would search the whole document for each. */
  private readonly labels = Map.groupBy(
    everywhere('label') as HTMLLabelElement[],
    ({ control }): Element | null => control,
  );

  constructor(
    private readonly seen: Map<Element, CSSStyleDeclaration>,
    private readonly focused: Element | null,
    private readonly isHidden: (element: Element) => boolean,
  ) {}

  itemsOf(element: Element, around: Around): Found[] {
    const style = this.seen.get(element) ?? getComputedStyle(element);
    const { display, cursor } = style;
    const hasAttributes = element.hasAttributes();
    if (display === 'none' || (hasAttributes && this.isHidden(element))) return [];
    if (display !== 'contents' && !this.seen.has(element) && !element.checkVisibility()) return [];
    const inside = { block: isInline(display) ? around.block : element, cursor };
    if (element.localName === 'br') return [this.text('\n', element.parentElement ?? element, around.block)];
    if (!this.seen.has(element) && style.visibility !== 'visible') return this.contentOf(element, undefined, inside);
    // Much of any page, which the rest would only come to call a wrapper.
    const isPlain = !hasAttributes && PLAIN_TAG.test(element.localName) && cursor === around.cursor;
    if (isPlain && !hasClickListener(element)) return this.contentOf(element, style, inside);

    const control = element instanceof HTMLLabelElement ? element.control : null;
    // A label is all that is drawn of many a checkbox.
    const standsIn = control && matches(control, CLICKED_BY_LABEL) && !isDrawn(control);
    const subject = standsIn ? (control as Element) : element;
    const role = roleOf(subject);
    const isField =
      FIELDS.has(role) ||
      (GAUGE.test(role) && matches(element, HAS_LEVEL)) ||
      (role === 'combobox' && matches(element, 'input, textarea, :read-write'));
    const children = isField || matches(element, NO_CONTENT) ? [] : this.contentOf(element, style, inside);
    if (control && !standsIn) return isNamedByLabel(control) ? children.filter((child) => !isText(child)) : children;

    const isHandle = matches(element, '[draggable="true" i]') || (DRAG_CURSOR.test(cursor) && cursor !== around.cursor);
    const looksClickable = cursor === 'pointer' && around.cursor !== 'pointer';
    // A listener alone says little on what holds controls: frameworks listen on the root.
    const isOperable =
      OPERABLE.has(role) ||
      (!matches(element, 'html, body') &&
        (isHandle ||
          looksClickable ||
          isFocusable(element) ||
          (takesClicks(element) && !children.some(holdsOperable))));
    const isWrapper = WRAPPERS.has(role);
    const name = role === 'none' ? '' : givenName(subject, this.labels.get(subject));
    const isTitledIcon =
      element.hasAttribute('title') && children.every((child) => isText(child) && !child.name.trim());
    if (isWrapper && !name && !isOperable && !isTitledIcon) return children;

    const item: Found = {
      role: role === 'none' ? 'generic' : role,
      name,
      states: [...statesOf(subject, role, this.focused), ...(isHandle ? ['draggable'] : []), ...this.unseen(element)],
      source: element,
      isOperable,
      isOpaque:
        (isOperable && isWrapper && element.localName.includes('-') && matches(element, ':defined')) || undefined,
      children: [],
    };
    if (isField || matches(subject, role === 'combobox' ? 'select' : 'input[type="file" i]')) setValue(item, subject);
    else if (isEditorRoot(element)) item.edited = valued(element);
    adopt(item, joinText(children), element);
    const isEmpty = !item.name && item.value === undefined && item.children.length === 0;
    if (isEmpty && isOperable) item.states.unshift(...clueTo(element));
    return isEmpty && !isOperable && !SHOWN_EMPTY.test(role) ? [] : [item];
  }

  /** Without `style`, the element's own text is not drawn. */
  private contentOf(element: Element, style: CSSStyleDeclaration | undefined, inside: Around): Found[] {
    if (element instanceof HTMLSelectElement) return this.optionsOf(element);
    const showsText = (): boolean => !matches(element, 'details:not([open])') && style?.contentVisibility !== 'hidden';
    const content: Found[] = [];
    const addText = (data: string): unknown =>
      style && data && showsText() && content.push(this.text(asDrawn(data, style), element, inside.block));
    addText(generatedText(element, '::before'));
    for (const node of childNodesOf(element)) {
      if (node instanceof Text) addText(node.data);
      else if (node instanceof Element) for (const item of this.itemsOf(node, inside)) content.push(item);
    }
    addText(generatedText(element, '::after'));
    return content;
  }

  /** Those of a drop-down have no place in the layout. */
  private optionsOf(holder: Element): Found[] {
    const shown = Array.from(holder.children).filter(
      (child) => matches(child, 'option, optgroup') && getComputedStyle(child).display !== 'none',
    );
    return shown.map((source) => ({
      role: roleOf(source),
      name: givenName(source),
      states: statesOf(source, 'option', null),
      source,
      isOperable: false,
      children: this.optionsOf(source),
    }));
  }

  private text(name: string, source: Element, block: Element): Found {
    return { role: 'text', name, states: this.unseen(source), source, isOperable: false, children: [], block };
  }

  private unseen(element: Element): string[] {
    const { seen } = this;
    return seen.has(element) || seen.has(drawingOf(element, seen)) || matches(element, 'svg *') ? [] : ['not visible'];
  }
}

/** Chromium counts all inside an editor as such. */
const takesClicks = (element: Element): boolean => hasClickListener(element) && !matches(element, ':read-write');

const isNamedByLabel = (control: Element): boolean =>
  !matches(control, `${HIDDEN}, [aria-label], [aria-labelledby]`) && isDrawn(control);

const valued = (field: Element): Valued => ({ value: valueOf(field), valueNames: namesOf(field) });

function setValue(item: Found, field: Element): void {
  item.value = valueOf(field) || undefined;
  if (item.value && !GAUGE.test(item.role)) item.valueNames = namesOf(field);
}
