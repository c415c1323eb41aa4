import { now } from '../../../shared/clock.js';
import type { Deadline } from '../../../shared/deadline.js';
import { mainTarget } from '../../core/debugger/mainTarget.js';
import type { Page } from '../../core/pages/page.js';
import { pageBusy } from '../../core/pages/pageFailures.js';
import type { Context } from '../../core/routing/route.js';
import { forgetScripts } from '../recording/appScripts.js';
import { listenersInMain, listenersInPage } from './ipcListeners.js';
import type { ListenerGroup, ProcessUse, Reading } from './outputs.js';

/** A page that is stuck must not hold up the rest. */
const PAGE_PATIENCE_MS = 5000;

const toKb = (bytes: number): number => Math.round(bytes / 1024);
const countOf = (groups: ListenerGroup[]): number => groups.reduce((sum, { count }) => sum + count, 0);

export async function readMemory(context: Context): Promise<Reading> {
  const { pages, deadline } = context;
  const all = pages.all();
  const live = all.filter(({ hasRenderer }) => hasRenderer);
  const limit = deadline.within(Math.max(PAGE_PATIENCE_MS, deadline.ms / 2));
  const gaps: string[] = [];

  const inPages = await Promise.all(live.map((page) => listenersInPage(context, page, limit)));
  const listeners = new Map<number | undefined, ListenerGroup[]>([[undefined, listenersInMain(context)]]);
  for (const [index, { id, isWired }] of live.entries()) {
    const found = inPages[index];
    if (found) listeners.set(id, found);
    else if (isWired) gaps.push(`Window ${id} did not tell its IPC listeners. It is busy, or needs a reload.`);
  }
  const ipcListenersOf = (windows: (number | undefined)[]): number | undefined =>
    windows.some((id) => listeners.has(id)) ? countOf(windows.flatMap((id) => listeners.get(id) ?? [])) : undefined;

  const renderers = Map.groupBy(live, ({ contents }) => !contents.isDestroyed() && contents.getProcessId());
  const uses = Array.from(renderers.values(), async (group): Promise<ProcessUse[]> => {
    const [page, ...others] = group as [Page];
    const use = await useInRenderer(page, limit.atLeast(PAGE_PATIENCE_MS / 10)).catch(() => undefined);
    if (!use) return (gaps.push(`Window ${page.id} did not answer, so its heap is left out.`), []);
    const ids = group.map(({ id }) => id);
    const sharedWith = others.length > 0 ? ids.slice(1) : undefined;
    return [{ process: 'renderer', window: page.id, sharedWith, ...use, ipcListeners: ipcListenersOf(ids) }];
  });
  const inRenderers = (await Promise.all(uses)).flat();
  // What a recording has kept would count as the app's.
  forgetScripts();
  await mainTarget().send('HeapProfiler.collectGarbage');
  const { heapUsed, external } = process.memoryUsage();
  const inMain = { heapKb: toKb(heapUsed), buffersKb: toKb(external), ipcListeners: ipcListenersOf([undefined]) };
  return {
    takenAt: now(),
    windows: all.length,
    processes: [{ process: 'main', ...inMain }, ...inRenderers],
    listeners: [...listeners.values()].flat(),
    listenersOf: new Set(listeners.keys()),
    documents: new Map(live.map(({ id, document }) => [id, document])),
    gaps,
  };
}

async function useInRenderer(page: Page, limit: Deadline): Promise<Omit<ProcessUse, 'process'>> {
  const { send } = page.devtools;
  const read = async (): Promise<Omit<ProcessUse, 'process'>> => {
    await send('HeapProfiler.collectGarbage');
    const [{ usedSize, backingStorageSize }, { nodes, jsEventListeners }] = await Promise.all([
      send('Runtime.getHeapUsage'),
      send('Memory.getDOMCounters'),
    ]);
    return { heapKb: toKb(usedSize), buffersKb: toKb(backingStorageSize), nodes, domListeners: jsEventListeners };
  };
  return page.during(read(), limit, () => pageBusy(page.id, limit.ms));
}
