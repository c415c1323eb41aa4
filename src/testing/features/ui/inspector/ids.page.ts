// The numbers by which the main process knows elements. They keep none alive.

const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const forgetter = new FinalizationRegistry((id: number) => elements.delete(id));
let next = 0;

export const numberFrom = (first: number): void => void (next = first);

export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    ids.set(element, (id = next++));
    elements.set(id, new WeakRef(element));
    forgetter.register(element, id);
  }
  return id;
}

export const elementWithId = (id: number): Element | undefined => elements.get(id)?.deref();

export const isLive = (id: number): boolean =>
  Boolean(elementWithId(id)?.isConnected) && elementWithId(id)?.ownerDocument === document;

/** A node that the protocol has handed over, if it is an element of this document. */
export const ownElement = (_ids: number[], node?: Node): Element | undefined =>
  node instanceof Element && node.ownerDocument === document ? node : undefined;
