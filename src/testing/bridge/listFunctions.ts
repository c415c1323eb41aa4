import { timedOut } from '../failure.js';
import type { Page } from '../pages/page.js';
import { needsReload } from '../pages/pageFailures.js';
import type { Pages, Target } from '../pages/pages.js';
import type { Exposure } from '../pages/runtimeProtocol.js';

export interface FunctionEntry {
  path: string;
  channel?: string;
  /** All of them, for a function that was seen to use more than one. */
  channels?: string[];
}

/** Where to look, beside the globals of `contextBridge`. */
export function exposureOf({ bridge }: Pages, page: Page): Exposure {
  return { globals: [...page.preload.assigned, ...(page.hasBridge ? bridge.split('.', 1) : [])] };
}

export async function exposedPaths(pages: Pages, page: Page, { deadline }: Target): Promise<string[]> {
  const paths = await page.during(page.ask<string[]>('functions', exposureOf(pages, page)), deadline, () =>
    timedOut(`Window ${page.id} had not listed its functions after ${deadline.ms} ms.`, 'Try again.', false),
  );
  if (paths.length > 0) return paths;
  const failure = page.loadFailure() ?? (page.preload.isPresent ? undefined : needsReload(page.id));
  if (failure) throw failure;
  return paths;
}

export async function listFunctions(pages: Pages, target: Target): Promise<FunctionEntry[]> {
  const page = await pages.responsive(target);
  return (await exposedPaths(pages, page, target)).map((path) => {
    const channels = [...(page.preload.uses.get(path) ?? [])];
    return { path, channel: channels[0], channels: channels.length > 1 ? channels : undefined };
  });
}

export function functionsUsing({ preload }: Page, channel: string): string[] {
  return [...preload.uses].filter(([, channels]) => channels.has(channel)).map(([path]) => path);
}
