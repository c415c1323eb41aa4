import type { Protocol } from 'devtools-protocol';
import type { Dom } from '../dom.js';

/** What the accessibility tree leaves out about a node. */
export interface LaidOut {
  backendNodeId: number;
  parent?: LaidOut;
  tag: string;
  attribute(name: string): string | undefined;
  /** The node whose lines its text is set in. */
  block: number;
  cursor?: string;
  /** It brings the hand cursor, which is how a page marks a plain element as a button. */
  looksClickable: boolean;
  hasClickListener: boolean;
  /** Its text is drawn as dots. */
  isDotted: boolean;
  /** Of an `<input>`. */
  typed?: string;
  innerFrameId?: string;
}

/** By backend node id, for all frames of the page's process. It leaves out the insides of Chromium's own controls. */
export async function readLayout(dom: Dom): Promise<Map<number, LaidOut>> {
  const snapshot = await dom.send('DOMSnapshot.captureSnapshot', {
    computedStyles: ['display', 'cursor', '-webkit-text-security'],
  });
  return new Map(
    snapshot.documents.flatMap((document) => nodesOf(document, snapshot)).map((node) => [node.backendNodeId, node]),
  );
}

function nodesOf(
  { nodes, layout }: Protocol.DOMSnapshot.DocumentSnapshot,
  { documents, strings }: Protocol.DOMSnapshot.CaptureSnapshotResponse,
): LaidOut[] {
  const text = (index: number | undefined): string | undefined => strings[index ?? -1];
  const styles = new Map(layout.nodeIndex.map((node, index) => [node, layout.styles[index]]));
  const listening = new Set(nodes.isClickable?.index);
  const { index: owners = [], value: owned = [] } = nodes.contentDocumentIndex ?? {};
  const frames = new Map(owners.map((node, index) => [node, text(documents[owned[index] ?? -1]?.frameId)]));

  const typed = new Map(
    nodes.inputValue?.index.map((node, index) => [node, text(nodes.inputValue?.value[index]) ?? '']),
  );

  const laidOut: LaidOut[] = [];
  for (const [index, backendNodeId] of (nodes.backendNodeId ?? []).entries()) {
    const parent = laidOut[nodes.parentIndex?.[index] ?? -1];
    const tag = text(nodes.nodeName?.[index])?.toLowerCase() ?? '';
    // Text has the style of the element around it.
    const [display = 'inline', cursor = parent?.cursor, dots = 'none'] =
      tag === '#text' ? [] : (styles.get(index) ?? []).map(text);
    const attributes = nodes.attributes?.[index] ?? [];
    laidOut.push({
      backendNodeId,
      parent,
      tag,
      attribute(name) {
        const at = attributes.findIndex((key, place) => place % 2 === 0 && text(key) === name);
        return at < 0 ? undefined : (text(attributes[at + 1]) ?? '');
      },
      block: display === 'inline' && parent ? parent.block : backendNodeId,
      cursor,
      looksClickable: cursor === 'pointer' && parent?.cursor !== 'pointer',
      hasClickListener: listening.has(index) && !['#document', 'html', 'body', 'label'].includes(tag),
      isDotted: dots !== 'none',
      typed: typed.get(index),
      innerFrameId: frames.get(index),
    });
  }
  return laidOut;
}
