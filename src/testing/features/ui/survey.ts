// What a page's own scripts cannot see, and so the inspector cannot either: closed shadow roots, and frames in other
// processes. To find them takes a copy of the whole document, so it is done only before something is called absent.
import type { Protocol } from 'devtools-protocol';
import { perObject } from '../../../shared/perObject.js';
import { Handle, type Dom } from './dom.js';

export interface Survey {
  /** Whether the inspector can now see into a shadow root that it could not before. */
  hasOpenedMore: boolean;
  /** The elements that hold content which cannot be read. */
  unreadable: Handle[];
}

/** The protocol refuses a reply that is nested much deeper. */
const LEVELS_AT_ONCE = 60;
const MAX_NAMED = 3;

export const survey = perObject(take);

async function take(dom: Dom): Promise<Survey> {
  const { top, parents } = await dom.frames();
  const closedRoots: Handle[] = [];
  const unreadable: Handle[] = [];
  const pending = [{ frameId: top, part: ((await dom.find(top, 'ownDocument')) as Handle[])[0] as Handle }];

  const visit = (node: Protocol.DOM.Node, frameId: string, depth: number, webview?: Handle): void => {
    const handle = new Handle(frameId, node.backendNodeId);
    if (depth >= LEVELS_AT_ONCE - 1 && (node.childNodeCount || node.shadowRoots))
      return void pending.push({ frameId, part: handle });
    if (node.shadowRootType === 'closed') closedRoots.push(handle);
    if (node.frameId && !parents.has(node.frameId)) unreadable.push(webview ?? handle);
    if (node.contentDocument && node.frameId) visit(node.contentDocument, node.frameId, depth + 1);
    const roots = (node.shadowRoots ?? []).filter(({ shadowRootType }) => shadowRootType !== 'user-agent');
    for (const inner of [...roots, ...(node.children ?? [])])
      visit(inner, frameId, depth + 1, node.localName === 'webview' ? handle : webview);
  };
  for (const { frameId, part } of pending) {
    const { node } = await dom.send('DOM.describeNode', {
      backendNodeId: part.backendNodeId,
      depth: LEVELS_AT_ONCE,
      pierce: true,
    });
    visit(node, frameId, 0);
  }
  const opened = await Promise.all(closedRoots.map((root) => dom.on(root, 'openShadowRoot')));
  return { hasOpenedMore: opened.includes(true), unreadable };
}

/** Names those that are shown, with `scopes` inside them. Undefined if there are none. */
export async function unreadParts(dom: Dom, scopes?: Handle[]): Promise<string | undefined> {
  const names = await Promise.all(
    (await survey(dom)).unreadable.map(async (holder) =>
      (await isShownWithin(dom, holder, scopes))
        ? [(await dom.prefixOf(holder.frameId)) + (await dom.on(holder, 'selectorOf'))]
        : [],
    ),
  );
  const list = names.flat().slice(0, MAX_NAMED).join(', ');
  return list ? `what is inside ${list} runs in another process, and could not be read` : undefined;
}

/** Whether an element and the frames around it are shown, and with `scopes`, whether one of those holds it. */
export async function isShownWithin(dom: Dom, element: Handle, scopes?: Handle[]): Promise<boolean> {
  const chain = [element, ...(await dom.ownersOf(element.frameId))];
  const isHeld = (step: Handle): Promise<boolean> =>
    dom.on(step, 'isInside', ...(scopes ?? []).filter(({ frameId }) => frameId === step.frameId));
  if (scopes && !(await Promise.all(chain.map(isHeld))).includes(true)) return false;
  return !(await Promise.all(chain.map((step) => dom.on(step, 'anySeen')))).includes(false);
}
