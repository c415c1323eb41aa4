// The document as it is drawn: through shadow roots and their slots.

/** A form's fields hide its own properties of the same name. One called `parentNode` would make the tree a circle. */
function getterOf<Value>({ prototype }: { prototype: object }, name: string): (node: Node) => Value {
  const get = Object.getOwnPropertyDescriptor(prototype, name)?.get as (this: Node) => Value;
  return (node) => get.call(node);
}

export const parentElementOf = getterOf<Element | null>(Node, 'parentElement');
export const parentNodeOf = getterOf<Node | null>(Node, 'parentNode');
export const firstChildOf = getterOf<Node | null>(Node, 'firstChild');
export const nextSiblingOf = getterOf<Node | null>(Node, 'nextSibling');
const slotOf = getterOf<Element | null>(Element, 'assignedSlot');
const openRootOf = getterOf<ShadowRoot | null>(Element, 'shadowRoot');

export const matches = (element: Element | null | undefined, selector: string): boolean =>
  element != null && Element.prototype.matches.call(element, selector);

const closedRoots = new WeakMap<Element, ShadowRoot>();

export const shadowOf = (host: Node): ShadowRoot | undefined =>
  host instanceof Element ? (openRootOf(host) ?? closedRoots.get(host)) : undefined;

/** Only the protocol can hand over a closed one. */
export function openShadowRoots(_ids: number[], ...roots: (ShadowRoot | undefined)[]): void {
  for (const root of roots) if (root) closedRoots.set(root.host, root);
}

/** As the protocol's search counts them. */
export function countNodes(): number {
  const { SHOW_ELEMENT, SHOW_TEXT, SHOW_COMMENT, SHOW_CDATA_SECTION } = NodeFilter;
  const countIn = (root: Node): number => {
    const walker = document.createTreeWalker(root, SHOW_ELEMENT | SHOW_TEXT | SHOW_COMMENT | SHOW_CDATA_SECTION);
    let count = 0;
    for (let node = root as Node | null; node; node = walker.nextNode()) {
      const inner = shadowOf(node);
      count += Number(!(node instanceof ShadowRoot)) + (inner ? countIn(inner) : 0);
    }
    return count;
  };
  return document.documentElement ? countIn(document.documentElement) : 0;
}

export const isInside = (element: Element, scopes: Element[]): boolean => scopes.some((scope) => holds(scope, element));

const FRAME_HOLDER = 'iframe, frame, webview, object';

/** An `<object>` may show an image instead. */
export const isFrameHolder = (element: Element): boolean =>
  element instanceof HTMLObjectElement ? element.contentWindow !== null : matches(element, FRAME_HOLDER);

/** A `<webview>` has an `<iframe>` of Electron's inside. */
export const frameHolders = (): Element[] =>
  everywhere(FRAME_HOLDER).filter((holder) => isFrameHolder(holder) && parentOf(holder)?.localName !== 'webview');

export const webviews = (): Element[] => everywhere('webview');

export const holdsFrame = (element: Element): boolean =>
  [element, ...descendantsOf(element)].some((each) => matches(each, `${FRAME_HOLDER}, embed`));

export function childNodesOf(parent: Node): Node[] {
  const assigned = parent instanceof HTMLSlotElement ? parent.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const nodes: Node[] = [];
  for (let node = firstChildOf(shadowOf(parent) ?? parent); node; node = nextSiblingOf(node)) nodes.push(node);
  return nodes;
}

/** Where a host's own texts are drawn. */
export const slotsOfTextIn = (host: Element): Element[] =>
  openRootOf(host)
    ? Array.from(host.childNodes).flatMap((node) => (node instanceof Text && node.assignedSlot) || [])
    : [];

export const childElementsOf = (parent: Node): Element[] =>
  childNodesOf(parent).filter((node) => node instanceof Element);

export const descendantsOf = (parent: Node): Element[] =>
  childElementsOf(parent).flatMap((child) => [child, ...descendantsOf(child)]);

export function parentOf(element: Element): Element | null {
  const parent = slotOf(element) ?? parentNodeOf(element);
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The element itself, then all that is around it. */
export function lineageOf(element: Element | null): Element[] {
  const lineage: Element[] = [];
  for (let step = element; step; step = parentOf(step)) lineage.push(step);
  return lineage;
}

export function closest(element: Element, selector: string): Element | undefined {
  for (let step: Element | null = element; step; step = parentOf(step)) if (matches(step, selector)) return step;
  return undefined;
}

export const holds = (outer: Element, inner: Element): boolean => lineageOf(inner).includes(outer);

export const rootOf = (node: Node): Document | ShadowRoot => node.getRootNode() as Document | ShadowRoot;

export function shadowRootsIn(scope: ParentNode): ShadowRoot[] {
  const roots: ShadowRoot[] = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const root = shadowOf(walker.currentNode);
    if (root) roots.push(root, ...shadowRootsIn(root));
  }
  return roots;
}

/** In the document and in every shadow root that is known. */
export const everywhere = (selector: string): Element[] =>
  [document, ...shadowRootsIn(document)].flatMap((root) => Array.from(root.querySelectorAll(selector)));

/** What a click at this point would hit. `root` may be a closed shadow root, which the document cannot see into. */
export function elementAt(x: number, y: number, root: Document | ShadowRoot = document): Element | null {
  const hit = root.elementFromPoint(x, y);
  const inner = hit && shadowOf(hit);
  return inner && inner !== root && !holds(hit, root instanceof ShadowRoot ? root.host : document.documentElement)
    ? (elementAt(x, y, inner) ?? hit)
    : hit;
}

export function focusedElement(root: Document | ShadowRoot = document): Element | null {
  const focused = root.activeElement;
  const inner = focused && shadowOf(focused);
  return (inner && focusedElement(inner)) ?? focused;
}

/** Its boxes, or those of its content if it has `display: contents`. */
export function boxesOf(element: Element): DOMRect[] {
  const boxes = Array.from(element.getClientRects());
  if (boxes.length === 0 && getComputedStyle(element).display === 'contents') {
    const range = new Range();
    for (const node of childNodesOf(element)) {
      range.selectNode(node);
      boxes.push(...Array.from(node instanceof Element ? boxesOf(node) : range.getClientRects()));
    }
  }
  return boxes.filter(({ width, height }) => width > 0 && height > 0);
}

export const isDrawn = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

/** Opacity plays no part: many a button is transparent until the mouse is over it. */
export function isVisible(element: Element): boolean {
  const boxed = lineageOf(element).find((step) => getComputedStyle(step).display !== 'contents');
  return boxed !== undefined && isDrawn(boxed) && boxesOf(element).length > 0;
}
