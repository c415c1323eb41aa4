// What is shown of a scene, across its frames, and which parts of it could not be read.
import { perFrame, type Frame, type Handle } from './frame.js';
import type { Scene } from './scene.js';

const MAX_NAMED = 3;

/** Those that a person can see, now or after scrolling. */
export const seenAmong = (elements: Handle[]): Promise<Handle[]> =>
  perFrame(elements, async (frame, own) => ((await isFrameShown(frame)) ? frame.call('seenAmong', own) : []));

export const isFrameShown = async ({ owner }: Frame): Promise<boolean> =>
  !owner || (await seenAmong([owner])).length > 0;

/** Whether one of `scopes` holds it, or a frame around it. */
export async function isWithin(element: Handle, scopes: Handle[]): Promise<boolean> {
  const isHeld = (step: Handle): Promise<boolean> =>
    step.call(
      'isInside',
      scopes.filter(({ frame }) => frame === step.frame),
    );
  return (await Promise.all([element, ...element.frame.owners].map(isHeld))).includes(true);
}

/** Names those that are shown, with `scopes` inside them. Undefined if there are none. */
export async function unreadParts(scene: Scene, scopes?: Handle[]): Promise<string | undefined> {
  const holders = await scene.fromAll((frame) => frame.call('frameHolders'));
  const shown = await seenAmong(holders.filter((holder) => !scene.frameIn(holder)));
  const frames = await Promise.all(
    shown.map(async (holder) =>
      !scopes || (await isWithin(holder, scopes)) ? [`the frame ${await holder.selector()}`] : [],
    ),
  );
  const views = scene.layers
    .filter(({ page, freeArea }) => !scopes && freeArea > 0 && !scene.topOf(page))
    .map(({ page }) => `the ${page.status} view ${page.id}`);
  const list = [...views, ...frames.flat()].slice(0, MAX_NAMED).join(', ');
  return list ? `${list} could not be read` : undefined;
}
