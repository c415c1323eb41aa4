// The document as it is drawn: through shadow roots and their slots.

const closedRoots = new WeakMap<Element, ShadowRoot>();

export const shadowOf = (host: Node): ShadowRoot | undefined =>
  (host as Element).shadowRoot ?? closedRoots.get(host as Element);

/** Only the protocol can hand over a closed one. Tells whether it is new. */
export function openShadowRoot(root: ShadowRoot): boolean {
  return shadowOf(root.host) !== root && Boolean(closedRoots.set(root.host, root));
}

export const ownDocument = (): Node[] => [document];

export const isInside = (element: Element, ...scopes: Element[]): boolean =>
  scopes.some((scope) => holds(scope, element));

export const holdsFrame = (element: Element): boolean =>
  [element, ...descendantsOf(element)].some((each) => each.matches('iframe, object, embed'));

/** A form's fields hide its own properties of the same name, and `children` is a likely one. */
export function childNodesOf(parent: Node): Node[] {
  const assigned = parent instanceof HTMLSlotElement ? parent.assignedNodes() : [];
  return assigned.length > 0 ? assigned : Array.from((shadowOf(parent) ?? parent).childNodes);
}

export const descendantsOf = (parent: Node): Element[] =>
  childNodesOf(parent).flatMap((node) => (node instanceof Element ? [node, ...descendantsOf(node)] : []));

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** The element itself, then all that is around it. */
export function lineageOf(element: Element | null): Element[] {
  const lineage: Element[] = [];
  for (let step = element; step; step = parentOf(step)) lineage.push(step);
  return lineage;
}

export const closest = (element: Element, selector: string): Element | undefined =>
  lineageOf(element).find((step) => step.matches(selector));

export const holds = (outer: Element, inner: Element): boolean => lineageOf(inner).includes(outer);

export const rootOf = (node: Node): Document | ShadowRoot => node.getRootNode() as Document | ShadowRoot;

export function shadowRootsIn(scope: ParentNode): ShadowRoot[] {
  return Array.from(scope.querySelectorAll('*')).flatMap((element) => {
    const root = shadowOf(element);
    return root ? [root, ...shadowRootsIn(root)] : [];
  });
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
    range.selectNodeContents(element);
    boxes.push(...Array.from(range.getClientRects()));
  }
  return boxes.filter(({ width, height }) => width > 0 && height > 0);
}

/** Opacity plays no part: many a button is transparent until the mouse is over it. */
export function isVisible(element: Element): boolean {
  const boxed = lineageOf(element).find((step) => getComputedStyle(step).display !== 'contents');
  return Boolean(boxed?.checkVisibility({ visibilityProperty: true })) && boxesOf(element).length > 0;
}
