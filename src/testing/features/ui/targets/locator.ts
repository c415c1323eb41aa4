// The ways in which a caller names an element.
import type { z } from 'zod';
import { advice, mention } from '../../../../shared/advice.js';
import { badOption, type Failure } from '../../../../shared/failure.js';
import { clip } from '../../../../shared/values/json.js';
import type { Pages } from '../../../core/pages/pages.js';
import type { locatorOptions } from '../inputs.js';
import { refs, staleRef } from './refs.js';

export type Locator = z.output<z.ZodObject<typeof locatorOptions>>;

/** The locator among a route's input. Undefined if there is none. Pass `text` only if it means nothing else. */
export function locatorIn({ ref, selector, role, name, hasText }: Locator, text?: string): Locator | undefined {
  const ways = [ref, selector, role ?? name].filter((way) => way !== undefined).length;
  const shown = [hasText, text].filter((way) => way !== undefined);
  if (ways > 1 || shown.length > (ref ? 0 : 1)) throw badLocator('The target is named in more than one way.');
  return ways + shown.length === 0 ? undefined : { ref, selector, role, name, hasText: shown[0] };
}

export function requireLocator(input: Locator, text?: string): Locator {
  const locator = locatorIn(input, text);
  if (!locator) throw noTarget();
  return locator;
}

export const noTarget = (): Failure => badLocator('No target was given.');

const badLocator = (detail: string): Failure =>
  badOption(
    detail,
    advice`Give one of {"ref":"e123"} from ${mention('GET /ui/snapshot')}, {"selector":"#save"}, {"role":"button","name":"Save"} or {"hasText":"Save"}.`,
  );

/** With no `window`, a request is about all that the default window shows. A ref knows where it was seen. */
export function sceneFor(
  pages: Pages,
  locator: Locator | undefined,
  window: number | undefined,
): { window?: number; isWhole: boolean } {
  if (window !== undefined || !locator?.ref) return { window, isWhole: window === undefined };
  const { window: own, scene } = refs.find(locator.ref);
  if (!pages.get(own)) throw staleRef(locator.ref, `belongs to window ${own}, which has closed`);
  return pages.get(scene.window) ? scene : { window: own, isWhole: scene.isWhole };
}

export function inWords({ ref, selector, role, name, hasText }: Locator): string {
  const quoted = (text: string | undefined): string | false => text !== undefined && JSON.stringify(clip(text, 200));
  const named = [ref, quoted(selector), role, quoted(name)].filter(Boolean).join(' ');
  return hasText === undefined ? named : `${named && `${named} with `}the text ${quoted(hasText)}`;
}
