import { advice, mention, TIMEOUT, type Words } from '../../../../shared/advice.js';
import { conflict, type Failure } from '../../../../shared/failure.js';
import { BUILD_ERROR_OVERLAY } from '../../../core/pages/devServerOverlay.js';
import type { Obstacle, Point } from '../inspector/aim.page.js';
import type { Frame } from '../scene/frame.js';
import { layerAt } from '../scene/layers.js';
import type { Scene } from '../scene/scene.js';
import { inWords, type Locator } from '../targets/locator.js';
import { placementOf, type Place } from '../targets/spot.js';

const ADVICE: Record<Obstacle['reason'], Words> = {
  'not-visible': 'Open or hover over what holds it first.',
  disabled: advice`Do what enables it first, or allow more time with ${TIMEOUT}.`,
  covered: advice`Close what covers it first, as with {"key":"Escape"} to ${mention('POST /ui/press')}.`,
  'not-editable': 'Do what makes it editable first.',
};

const FIX_THE_BUILD = advice`That is the dev server's report of an edit that it could not build, and the page lacks that edit. Fix it: ${mention('GET /health', { wait: 30000, fresh: true })} gives the error.`;

export function blocked(locator: Locator, { reason, how, coveredBy }: Obstacle): Failure {
  return conflict(
    reason,
    `The target ${inWords(locator)} ${how}.`,
    coveredBy?.includes(BUILD_ERROR_OVERLAY)
      ? FIX_THE_BUILD
      : advice`${ADVICE[reason]} ${mention('GET /ui/screenshot')} shows how things stand.`,
    { data: coveredBy && { coveredBy } },
  );
}

export const interrupted = (detail: string): Failure =>
  conflict('interrupted', detail, advice`See how things stand with ${mention('GET /ui/snapshot')}.`);

export const nowhereToType = (detail: string): Failure =>
  conflict(
    'no-focus',
    detail,
    'Name the field, as with "selector". For a shortcut of the whole page, send "key", or name "body".',
  );

/** A point at which the mouse is on an element. */
export interface Reached {
  /** In the element's page, as its input is given. */
  point: Point;
  inWindow: Point;
}

export type Reaching = Reached | { obstacle: Obstacle };

/** It scrolls only if it must. */
export async function reach(scene: Scene, place: Place, needsEnabled: boolean): Promise<Reaching> {
  const inPlace = await reachAsScrolled(scene, place, needsEnabled);
  return 'point' in inPlace ? inPlace : reachAsScrolled(scene, place, needsEnabled, true);
}

export async function reachAsScrolled(
  scene: Scene,
  { element, position }: Place,
  needsEnabled: boolean,
  mayScroll = false,
): Promise<Reaching> {
  const aim = await element.call('aim', { needsEnabled, mayScroll, position });
  if ('obstacle' in aim) return inFrame(element.frame, aim.obstacle);
  let first: Reaching | undefined;
  for (const point of aim.points) {
    const outside = await outOf(scene, element.frame, point);
    if ('point' in outside) return outside;
    first ??= outside;
  }
  return first as Reaching;
}

/** Follows a point of a frame out to the window, through all that may lie over it on the way. */
async function outOf(scene: Scene, frame: Frame, point: Point): Promise<Reaching> {
  const { owner } = frame;
  if (owner) {
    const aim = await owner.call('aimThrough', point);
    if ('obstacle' in aim) return inFrame(owner.frame, aim.obstacle);
    const outside = await outOf(scene, owner.frame, aim.points[0] as Point);
    return 'point' in outside && frame === frame.top ? { ...outside, point } : outside;
  }
  const { x, y, zoom } = placementOf(scene, frame);
  const inWindow = { x: x + point.x * zoom, y: y + point.y * zoom };
  const front = scene.layers.length > 0 ? layerAt(scene.layers, inWindow)?.page : frame.page;
  if (front === frame.page) return { point, inWindow };
  return {
    obstacle: front
      ? { reason: 'covered', how: `is covered by view ${front.id} (${JSON.stringify(front.contents.getTitle())})` }
      : { reason: 'not-visible', how: 'is not visible: it lies beyond the edge of the window' },
  };
}

/** Gives the selector of a cover the steps into its frame. */
async function inFrame(frame: Frame, obstacle: Obstacle): Promise<Reaching> {
  const { how, coveredBy: inner } = obstacle;
  if (!inner) return { obstacle };
  const coveredBy = (await frame.prefix()) + inner;
  return { obstacle: { ...obstacle, coveredBy, how: how.replace(`by ${inner}`, () => `by ${coveredBy}`) } };
}
