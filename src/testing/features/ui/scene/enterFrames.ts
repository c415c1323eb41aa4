// Finds the frames of a page, in whatever process they run.
import type { Protocol } from 'devtools-protocol';
import type { Deadline } from '../../../../shared/deadline.js';
import type { FrameSession } from '../../../core/pages/frameSession.js';
import type { Page } from '../../../core/pages/page.js';
import { Frame, Link, ProtocolError, type Handle } from './frame.js';

/** One part that hangs or loads must not keep the rest of the window from being read. */
export const patienceWithin = (deadline: Deadline): Deadline => deadline.within(Math.min(1000, deadline.remaining / 2));

export function unlessGone(error: unknown): undefined {
  if (!(error instanceof ProtocolError)) throw error;
}

/** The top frame comes first. A frame that goes meanwhile, or does not answer, is left out. */
export async function enterFrames(page: Page, deadline: Deadline): Promise<Frame[]> {
  const enterProcess = async (session?: FrameSession, around?: Link): Promise<Link> => {
    const link = new Link(page, deadline, session);
    const { frameTree } = await link.send('Page.getFrameTree');
    await enterTree(
      link,
      frameTree,
      around?.frames.find(({ id }) => id === frameTree.frame.parentId),
      around,
    );
    return link;
  };
  const withRemote = async (link: Link, session?: FrameSession): Promise<Frame[]> => {
    const sessions = await link.awaited(page.devtools.remoteFrames(session));
    const inner = sessions.map(async (remote) => {
      const entered = await patienceWithin(deadline).wait(enterProcess(remote, link));
      return entered ? withRemote(entered, remote) : [];
    });
    const remote = await Promise.all(inner.map((frames) => frames.catch(unlessGone)));
    return [...link.frames, ...remote.flatMap((frames) => frames ?? [])];
  };

  const own = await enterProcess();
  page.requireOpen();
  return page.contents.mainFrame.framesInSubtree.length > own.frames.length ? withRemote(own) : own.frames;
}

async function enterTree(
  link: Link,
  { frame: { id }, childFrames = [] }: Protocol.Page.FrameTree,
  parent: Frame | undefined,
  around: Link | undefined,
): Promise<void> {
  const frame = await Frame.enter(link, id);
  if (around) {
    const { backendNodeId } = await around.send('DOM.getFrameOwner', { frameId: id });
    frame.owner = await parent?.callWithNodes('ownElement', [backendNodeId]);
    if (!frame.owner) throw new ProtocolError('The frame is gone.');
  }
  link.frames.push(frame);
  await Promise.all(childFrames.map((child) => enterTree(link, child, frame, link).catch(unlessGone)));
}

/** The id of the page in a `<webview>`. Only the page's own world has Electron's methods. */
export function guestOf(webview: Handle): Promise<number | undefined> {
  const { frame } = webview;
  const { send } = frame.link;
  return frame.link.withObjects(async (objectGroup) => {
    const { node } = await send('DOM.describeNode', { objectId: await frame.objectOf(objectGroup, webview) });
    const { object } = await send('DOM.resolveNode', { backendNodeId: node.backendNodeId, objectGroup });
    const { result } = await send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: 'function () { try { return this.getWebContentsId(); } catch {} }',
    });
    return result.value as number | undefined;
  });
}
