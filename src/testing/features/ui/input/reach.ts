import { advice, mention, TIMEOUT, type Words } from '../../../../shared/advice.js';
import { conflict, type Failure } from '../../../../shared/failure.js';
import type { Dom, Handle } from '../dom.js';
import type { Aim, Obstacle } from '../inspector/aim.page.js';
import { inWords, type Locator } from '../locate.js';

const ADVICE: Record<Obstacle['reason'], Words> = {
  'not-visible': 'Open or hover over what holds it first.',
  disabled: advice`Do what enables it first, or allow more time with ${TIMEOUT}.`,
  covered: advice`Close what covers it first, as with {"key":"Escape"} to ${mention('POST /ui/press')}.`,
  'not-editable': 'Do what makes it editable first.',
};

export function blocked(locator: Locator, { reason, how, coveredBy }: Obstacle): Failure {
  return conflict(
    reason,
    `The target ${inWords(locator)} ${how}.`,
    advice`${ADVICE[reason]} ${mention('GET /ui/screenshot')} shows how things stand.`,
    { data: coveredBy && { coveredBy } },
  );
}

export const nowhereToType = (detail: string): Failure =>
  conflict(
    'no-focus',
    detail,
    'Name the field, as with "selector". For a shortcut of the whole page, send "key", or name "body".',
  );

/** A point of the window at which the mouse is on the element. It scrolls only if it must. */
export async function reach(dom: Dom, element: Handle, needsEnabled: boolean): Promise<Aim> {
  const owners = await dom.ownersOf(element.frameId);
  const attempt = async (scroll: boolean): Promise<Aim> => {
    let aim = await dom.on(element, 'aim', needsEnabled, scroll);
    let { frameId } = element;
    for (const owner of owners) {
      if (!('point' in aim)) break;
      aim = await dom.on(owner, 'aimThrough', aim.point);
      ({ frameId } = owner);
    }
    if ('point' in aim || !aim.obstacle.coveredBy) return aim;
    const { how, coveredBy: inFrame } = aim.obstacle;
    const coveredBy = (await dom.prefixOf(frameId)) + inFrame;
    return { obstacle: { ...aim.obstacle, coveredBy, how: how.replace(`by ${inFrame}`, () => `by ${coveredBy}`) } };
  };
  const inPlace = await attempt(false);
  return 'point' in inPlace ? inPlace : attempt(true);
}
