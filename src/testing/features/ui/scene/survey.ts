// What no script in a page can find out, and only the protocol can tell the inspector.
import type { Protocol } from 'devtools-protocol';
import { perObject } from '../../../../shared/perObject.js';
import type { Frame, Link } from './frame.js';
import type { Scene } from './scene.js';

/** The protocol refuses a reply that is nested much deeper. */
const LEVELS_AT_ONCE = 60;
/** Whether these are controls does not depend on a listener. */
const KNOWN_BY_TAG = /^(?:#.*|html|body|button|input|select|option|textarea|summary|label)$/i;

const linksOf = (frames: Frame[]): Link[] => [...new Set(frames.map(({ link }) => link))];

/** Lets the inspectors see into closed shadow roots. */
export const openShadowRoots = perObject(async ({ frames }: Scene): Promise<void> => {
  await Promise.all(linksOf(frames).map(async (link) => (await hidesNodes(link)) && openAllIn(link)));
});

/** A search counts the nodes in closed roots too, at a fiftieth of the cost of finding those. */
async function hidesNodes({ send, post, frames }: Link): Promise<boolean> {
  post('DOM.enable');
  const search = send('DOM.performSearch', { query: '' });
  post('DOM.disable');
  const [{ resultCount }, ...known] = await Promise.all([search, ...frames.map((frame) => frame.call('countNodes'))]);
  return resultCount !== known.reduce((sum, count) => sum + count, 0);
}

function openAllIn(link: Link): Promise<unknown> {
  return link.withObjects((objectGroup) =>
    Promise.all(
      link.frames.map(async (frame) => {
        const roots = await closedRootsIn(link, { objectId: await frame.objectOf(objectGroup) });
        await frame.callWithNodes('openShadowRoots', roots);
      }),
    ),
  );
}

async function closedRootsIn(link: Link, part: Protocol.DOM.DescribeNodeRequest): Promise<number[]> {
  const roots: number[] = [];
  const deeper: number[] = [];
  const visit = (node: Protocol.DOM.Node, depth: number): void => {
    if (node.shadowRootType === 'user-agent') return;
    if (depth >= LEVELS_AT_ONCE - 1 && (node.childNodeCount || node.shadowRoots))
      return void deeper.push(node.backendNodeId);
    if (node.shadowRootType === 'closed') roots.push(node.backendNodeId);
    for (const inner of [...(node.shadowRoots ?? []), ...(node.children ?? [])]) visit(inner, depth + 1);
  };
  visit((await link.send('DOM.describeNode', { ...part, depth: LEVELS_AT_ONCE, pierce: true })).node, 0);
  return roots.concat(...(await Promise.all(deeper.map((backendNodeId) => closedRootsIn(link, { backendNodeId })))));
}

/**
 * Tells the inspectors which elements listen for a click. `DOMDebugger.getEventListeners` is quicker, but on Electron 41
 * the renderer then crashes in its next garbage collection.
 */
export async function findClickListeners({ frames }: Scene): Promise<void> {
  const inProcess = async (link: Link): Promise<void> => {
    const { documents, strings } = await link.send('DOMSnapshot.captureSnapshot', { computedStyles: [] });
    const inDocument = async ({ frameId, nodes }: Protocol.DOMSnapshot.DocumentSnapshot): Promise<void> => {
      const frame = link.frames.find(({ id }) => id === strings[frameId]);
      const isPlain = (index: number): boolean =>
        !KNOWN_BY_TAG.test(strings[nodes.nodeName?.[index] ?? -1] ?? '') &&
        !nodes.attributes?.[index]?.some((text, place) => place % 2 === 0 && strings[text] === 'href');
      const ids = (nodes.isClickable?.index ?? [])
        .filter(isPlain)
        .map((index) => nodes.backendNodeId?.[index] as number);
      const unknown = await frame?.call('noteListening', ids);
      if (unknown?.length) await frame?.callWithNodes('nameNodes', unknown);
    };
    await Promise.all(documents.map(inDocument));
  };
  await Promise.all(linksOf(frames).map(inProcess));
}
