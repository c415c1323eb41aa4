// Which elements listen for a click. The protocol tells that by its own ids, and each is looked up only once.

const nodeIds = new WeakMap<Node, number>();
let listening = new Set<number | undefined>();
let named = new Set<number>();

/** Returns the ids that are new. */
export function noteListening(ids: number[]): number[] {
  listening = new Set(ids);
  named = new Set(ids.filter((id) => named.has(id)));
  return ids.filter((id) => !named.has(id));
}

export function nameNodes(ids: number[], ...nodes: (Node | undefined)[]): void {
  for (const [index, id] of ids.entries()) {
    named.add(id);
    if (nodes[index]) nodeIds.set(nodes[index], id);
  }
}

export const hasClickListener = (element: Element): boolean => listening.has(nodeIds.get(element));
