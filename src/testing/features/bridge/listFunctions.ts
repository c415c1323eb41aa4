import { z } from 'zod';
import { timedOut } from '../../../shared/failure.js';
import type { Page } from '../../core/pages/page.js';
import { needsReload } from '../../core/pages/pageFailures.js';
import type { Pages, Target } from '../../core/pages/pages.js';
import type { Exposure } from './protocol.js';

export const functionEntry = z.object({
  path: z.string(),
  // A getter, in a page without isolation. It may hold a function, or more of them.
  unread: z.boolean().optional(),
  channel: z.string().optional(),
  channels: z.string().array().optional(),
});
type FunctionEntry = z.output<typeof functionEntry>;

/** Where to look, beside the globals of `contextBridge`. */
export function exposureOf({ bridge }: Pages, page: Page): Exposure {
  return { globals: [...page.preload.assigned, ...(page.hasBridge ? bridge.split('.', 1) : [])] };
}

export async function exposedIn(pages: Pages, page: Page, { deadline }: Target): Promise<FunctionEntry[]> {
  const entries = await page.during(page.ask<FunctionEntry[]>('functions', exposureOf(pages, page)), deadline, () =>
    timedOut(`Window ${page.id} had not listed its functions after ${deadline.ms} ms.`, 'Try again.', false),
  );
  if (entries.length > 0) return entries;
  const failure = page.loadFailure() ?? (page.preload.isPresent ? undefined : needsReload(page.id));
  if (failure) throw failure;
  return entries;
}

export async function listFunctions(pages: Pages, target: Target): Promise<FunctionEntry[]> {
  const page = await pages.responsive(target);
  return (await exposedIn(pages, page, target)).map(({ path, unread }) => {
    const channels = [...(page.preload.uses.get(path) ?? [])];
    return { path, unread, channel: channels[0], channels: channels.length > 1 ? channels : undefined };
  });
}
