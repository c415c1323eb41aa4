import { app } from 'electron';
import { advice, mention } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import { resultTooLarge, timedOut } from '../../../shared/failure.js';
import type { JsonObject } from '../../../shared/values/json.js';
import type { Outcome } from '../../../shared/values/outcome.js';
import { shrink } from '../../../shared/values/shrink.js';
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import type { Target } from '../../core/pages/pages.js';
import { listWindows } from '../../core/pages/windowList.js';
import { channelsFeature } from '../channels/setup.js';
import { logsFeature } from '../logs/setup.js';
import { statsFeature } from '../stats/setup.js';
import { readStores, type StoresQuery } from '../stores/readStores.js';

/** Answers plain JSON, so it needs no encoding. */
type BuiltInSource = (core: Core, query: StoresQuery) => unknown;

const MAX_ERROR_BYTES = 1000;
const CHANNELS_SHOWN = 5;

export const BUILT_IN_SOURCES = new Map<string, BuiltInSource>([
  ['app', appState],
  ['windows', ({ pages }) => listWindows(pages)],
  ['renderer', rendererState],
  ['stores', readStores],
  ['processes', processesState],
  ['ipc', ipcState],
  [
    'recentErrors',
    ({ get }) =>
      get(logsFeature)
        .recentErrors()
        .map((entry) => shrink(entry, MAX_ERROR_BYTES)),
  ],
]);

function appState(): object {
  return {
    name: app.getName(),
    version: app.getVersion(),
    appPath: app.getAppPath(),
    userData: app.getPath('userData'),
    electron: process.versions.electron,
    platform: process.platform,
    uptimeSeconds: Math.round(process.uptime()),
  };
}

function processesState(): object[] {
  return app.getAppMetrics().map(({ pid, type, name, cpu, memory }) => ({
    pid,
    type,
    ...(name && { name }),
    cpuPercent: Math.round(cpu.percentCPUUsage * 10) / 10,
    memoryMB: Math.round(memory.workingSetSize / 1024),
  }));
}

function ipcState({ get }: Core): object {
  const used = get(statsFeature)
    .all()
    .map(([channel, figures]) => ({ channel, ...figures }));
  const total = (key: 'calls' | 'errors' | 'pending'): number => used.reduce((sum, row) => sum + (row[key] ?? 0), 0);
  const worstBy = (key: 'errors' | 'p95Ms'): typeof used =>
    used
      .filter((row) => row[key])
      .sort((a, b) => Number(b[key]) - Number(a[key]))
      .slice(0, CHANNELS_SHOWN);
  return {
    channels: get(channelsFeature).all().length,
    calls: total('calls'),
    errors: total('errors'),
    pending: total('pending'),
    slowest: worstBy('p95Ms').map(({ channel, p95Ms }) => ({ channel, p95Ms })),
    failing: worstBy('errors').map(({ channel, errors, lastError }) => ({ channel, errors, lastError })),
  };
}

async function rendererState({ pages }: Core, target: Target): Promise<object> {
  return readPage(await pages.responsive(target), pages.bridge, target.deadline);
}

/** Not masked. */
export async function readPage(page: Page, bridge: string, deadline: Deadline): Promise<JsonObject> {
  const answer = page.ask<Exclude<Outcome, { kind: 'threw' }>>('state', bridge);
  const outcome = await page.during(answer, deadline, () =>
    timedOut(
      `window.__devHarnessState() in window ${page.id} had not returned after ${deadline.ms} ms.`,
      advice`Make it quicker, or allow more time with ${mention('GET /dev/SOURCE-state', { source: 'renderer', timeout: 'MS' })}.`,
      true,
    ),
  );
  if (outcome.kind === 'too-large') throw resultTooLarge(outcome.excess);
  return { window: page.id, ...(outcome.value as JsonObject) };
}
