// The IPC listeners on both sides, by channel and by the line that added them.
import { isAbsolute } from 'node:path';
import type { Deadline } from '../../../shared/deadline.js';
import { uniqueId } from '../../../shared/lazyCrypto.js';
import { ANONYMOUS } from '../../../shared/scriptNames.js';
import { pathOf } from '../../../shared/sourceMapFiles.js';
import { formatPlace, type StackFrame } from '../../../shared/stacks.js';
import { listenedChannels, listenerCount } from '../../core/electronInternals.js';
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import { pageBusy } from '../../core/pages/pageFailures.js';
import { LISTENERS_EVENT } from '../../core/preload/listenersProtocol.js';
import type { ListenerSite, ListenersMessage, StackEntry } from '../../core/preload/listenersProtocol.js';
import { OWN_CHANNEL, type PreloadMessage } from '../../core/preload/preloadProtocol.js';
import { scriptsOf } from '../../core/sourceMaps/pageScripts.js';
import { sourcesOf } from '../channels/channelSources.js';
import { channelsFeature } from '../channels/setup.js';
import { libraryAt } from '../recording/scriptCode.js';
import type { ListenerGroup } from './outputs.js';

/** The answer is sent before the script returns, but by another way. */
const ANSWER_MS = 1000;

export function listenersInMain({ get, places }: Core): ListenerGroup[] {
  const catalog = get(channelsFeature);
  const found = catalog.allReceivers().flatMap((ipc) =>
    listenedChannels(ipc).flatMap((channel) => {
      const sites = catalog.discovery.listenerSites(ipc, channel).toReversed();
      return Array.from({ length: listenerCount(ipc, channel) }, (_, index) => ({ channel, site: sites[index] }));
    }),
  );
  const sources = sourcesOf(
    places,
    found.map(({ site }) => site),
  );
  return found.map(({ channel }, index) => {
    const { source, calledFrom } = sources[index] ?? {};
    const where = calledFrom ? { at: calledFrom, via: source ?? undefined } : { at: source ?? undefined };
    return { channel, process: 'main', count: 1, ...where };
  });
}

/** Undefined if the page does not tell. */
export async function listenersInPage(core: Core, page: Page, limit: Deadline): Promise<ListenerGroup[] | undefined> {
  const id = uniqueId();
  const { promise: answer, resolve } = Promise.withResolvers<ListenersMessage>();
  const hear = (window: number, message: PreloadMessage): void =>
    void (window === page.id && message.kind === 'listeners' && message.id === id && resolve(message));
  if (!page.preload.isPresent) return undefined;
  core.tap.on('fromPreload', hear);
  try {
    const ask = `void dispatchEvent(new CustomEvent(${JSON.stringify(LISTENERS_EVENT)}, { detail: ${JSON.stringify(id)} }))`;
    await page.during(page.run(ask), limit, () => pageBusy(page.id, limit.ms));
    const message = await limit.within(ANSWER_MS).wait(answer);
    const sites = new Map<string, Promise<Pick<ListenerGroup, 'at' | 'via'>>>();
    const groups = message?.groups
      .filter(({ channel }) => !channel.startsWith(OWN_CHANNEL))
      .map(async ({ channel, site, count }): Promise<ListenerGroup> => {
        if (site && !sites.has(site)) sites.set(site, locate(core, page, JSON.parse(site) as ListenerSite));
        return { channel, process: 'renderer', window: page.id, count: Number(count), ...(await sites.get(site)) };
      });
    return groups && (await Promise.all(groups));
  } catch {
    // It is busy or gone, or has a bridge through which it has sent an answer of its own.
    return undefined;
  } finally {
    core.tap.off('fromPreload', hear);
  }
}

/** The page's own line, by way of the preload's. A listener that the preload has added by itself has only that. */
async function locate({ places }: Core, page: Page, site: ListenerSite): Promise<Pick<ListenerGroup, 'at' | 'via'>> {
  const scripts = scriptsOf(page);
  const preloads = new Set(Array.from(scripts.preloaded, ({ path }) => path));
  const ownFrames = async (
    stack: StackEntry[],
    world: 'page' | 'preload',
  ): Promise<{ at: string; isPreload: boolean }[]> => {
    const frames = stack.map(([script, line, column]): StackFrame => ({ path: script || ANONYMOUS, line, column }));
    await places.prepare(frames, { scripts, world });
    return frames.flatMap((frame) => {
      const place = places.locate(frame, { scripts, world });
      const path = place.path.startsWith('file:') ? pathOf(place.path, '') : place.path;
      if (!frame.line || libraryAt(path) || !(isAbsolute(path) || path.includes('://'))) return [];
      const isPreload = frame.path === ANONYMOUS || preloads.has(pathOf(frame.path, ''));
      return { at: formatPlace({ ...place, path, column: undefined }), isPreload };
    });
  };
  const frames = (await Promise.all([ownFrames(site.preload, 'preload'), ownFrames(site.page, 'page')])).flat();
  const inPreload = frames.find(({ isPreload }) => isPreload)?.at;
  const inPage = frames.find(({ isPreload }) => !isPreload)?.at;
  return inPage ? { at: inPage, via: inPreload } : { at: inPreload };
}
