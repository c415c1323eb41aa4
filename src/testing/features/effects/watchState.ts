// The app's state before a request, and what has changed in it afterwards.
import { registry } from '../../../main/registry.js';
import type { Deadline } from '../../../shared/deadline.js';
import { asFailure, type FailureReply } from '../../../shared/failure.js';
import type { Differences } from '../../../shared/values/differences.js';
import type { Json } from '../../../shared/values/json.js';
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import { navigated, pageBusy } from '../../core/pages/pageFailures.js';
import type { Target } from '../../core/pages/pages.js';
import { readPage } from '../state/builtInSources.js';
import { readAppSource, SOURCE_TIMEOUT_MS } from '../state/readState.js';
import { pageHolder, type Holder } from '../stores/holders.js';
import { storesFeature } from '../stores/setup.js';
import { encodedDifferences, stateChanges, type Change } from './stateChanges.js';

/** How far past its deadline a request may read its effects, however many steps that takes. */
export const LAST_READ_MS = 300;

export interface StateReport {
  changes: Change[];
  omitted: number;
  errors: Record<string, FailureReply>;
  /** A store was too large to copy. */
  isPartial: boolean;
}

type Compare = (deadline: Deadline) => Promise<(Differences & { isPartial?: boolean }) | null>;

/** Resolves once each source has been read. `id` is the request's. A source that fails costs no other. */
export async function watchState(core: Core, request: Target, id: string): Promise<() => Promise<StateReport>> {
  // The request's own work must be left some time.
  const deadline = request.deadline.within(Math.min(SOURCE_TIMEOUT_MS, Math.ceil(request.deadline.remaining / 2)));
  const errors: StateReport['errors'] = {};
  const failAs = (source: string) => (error: unknown) => void (errors[source] ??= asFailure(error).reply);
  const watching = await Promise.all(
    startWatches(core, { window: request.window, deadline }, id).map(
      async ([source, started]) => [source, await started.catch(failAs(source))] as const,
    ),
  );

  return async () => {
    const end = request.deadline.extendedBy(LAST_READ_MS).within(SOURCE_TIMEOUT_MS);
    const compared = await Promise.all(
      watching.map(async ([source, compare]) => [source, await compare?.(end).catch(failAs(source))] as const),
    );
    const found = compared.flatMap(([source, result]): [string, Differences][] => (result ? [[source, result]] : []));
    return {
      ...stateChanges(found, core.redactor),
      errors,
      isPartial: compared.some(([, result]) => result?.isPartial),
    };
  };
}

type Watch = [source: string, started: Promise<Compare | undefined>];

/** An app's source hides a built-in one of the same name. */
function startWatches(core: Core, target: Target, id: string): Watch[] {
  const { pages, get } = core;
  const { window, deadline } = target;
  const sources = registry.stateSources;
  const watches = [...sources.keys()].map((name): Watch => [
    name,
    watchValue((end) => readAppSource(core, name, { deadline: end }), deadline),
  ]);
  // A page that is broken or missing is for the request itself to report.
  const hasPage = window !== undefined || pages.default() !== undefined;
  const page = Promise.resolve(hasPage ? pages.ready(target) : undefined).catch(() => undefined);
  if (!sources.has('renderer'))
    watches.push(['renderer', page.then((ready) => ready && watchPageState(ready, pages.bridge, deadline))]);
  if (sources.has('stores')) return watches;
  const main = get(storesFeature);
  const inMain = remember(main, id, []);
  const inPage = Promise.all([page, inMain]).then(
    ([ready, taken]) => ready && watchPageStores(ready, id, taken, deadline),
  );
  return [...watches, ['stores', inPage], ['stores', inMain.then(() => () => compare(main, id, true))]];
}

async function watchValue(read: (deadline: Deadline) => Promise<Json>, deadline: Deadline): Promise<Compare> {
  const before = await read(deadline);
  return async (end) => encodedDifferences(before, await read(end));
}

async function remember(holder: Holder, id: string, taken: string[]): Promise<string[]> {
  await holder.search(false);
  return (await holder.ask('remember', { id, taken })).names;
}

async function compare(holder: Holder, id: string, isThorough = false): ReturnType<Compare> {
  await holder.search(isThorough);
  return holder.ask('compare', id);
}

async function watchPageState(page: Page, bridge: string, deadline: Deadline): Promise<Compare | undefined> {
  const before = (await readPage(page, bridge, deadline)).page;
  if (before == null) return undefined;
  return async (end) => {
    requireAnswering(page, end);
    return encodedDifferences({ page: before }, { page: (await readPage(page, bridge, end)).page ?? null });
  };
}

async function watchPageStores(page: Page, id: string, taken: string[], deadline: Deadline): Promise<Compare> {
  const { document } = page;
  const names = await remember(pageHolder(page, deadline), id, taken);
  return async (end) => {
    try {
      if (page.document !== document) throw navigated(page.id);
      requireAnswering(page, end);
      return await compare(pageHolder(page, end), id);
    } catch (error) {
      if (names.length > 0) throw error;
      return null;
    }
  };
}

function requireAnswering(page: Page, deadline: Deadline): void {
  if (page.status !== 'ready') throw page.deadEnd() ?? pageBusy(page.id, deadline.ms);
}
