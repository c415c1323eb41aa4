// The numbers by which the main process knows elements. They keep none alive.

const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const forgetter = new FinalizationRegistry((id: number) => elements.delete(id));
let first = 0;
let next = 0;

export const numberFrom = (id: number): void => void (first = next = id);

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

/** Undefined if another inspector has given the id. */
export function isLive(id: number): boolean | undefined {
  if (id < first || id >= next) return undefined;
  const element = elementWithId(id);
  return element !== undefined && element.isConnected && element.ownerDocument === document;
}

/** A node that the protocol has handed over, if it is an element of this document. */
export const ownElement = (_ids: number[], node?: Node): Element | undefined =>
  node instanceof Element && node.ownerDocument === document ? node : undefined;
