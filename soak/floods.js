// Floods of logs, pushes and channel names. Each broken promise throws.
import { ok } from 'node:assert';
import { clientsOf } from './clients.js';
import { openApp } from './soakApp.js';

/** Above the app at rest. The logs and the trace have 24 MB between them when they are full. */
const MAX_MB = 30;

/** Each flood, and where the harness says what it has dropped of it. */
const REPORTS = {
  mainLogs: '/dev/logs?limit=0&pick=dropped',
  pageLogs: '/dev/logs?limit=0&pick=dropped',
  pushes: '/ipc/trace?limit=0&pick=dropped',
  pushNames: '/ipc/channels?search=none&pick=dropped',
  strayNames: '/ipc/doctor?pick=dropped',
};
const MOST_KEPT = 5000;

export const FLOOD_KINDS = Object.keys(REPORTS);

/** The time that the flood took, main's longest stall, and with the harness what it kept and dropped. */
export async function flood(electron, { kind, count, harness }) {
  const app = await openApp(electron, { harness });
  const clients = harness && clientsOf(app.port);
  try {
    if (clients) await clients.ask('/health?wait=30000', undefined, 30_000);
    const before = await app.order('measure');
    const startedAt = performance.now();
    const stallMs = await app.order('flood', kind, count);
    const ms = performance.now() - startedAt;
    if (!clients) return { ms, stallMs };

    // This is answered behind whatever the page has logged.
    await clients.ask('/test/execute', { js: '0' }, 60_000);
    const { data: dropped } = await clients.ask(REPORTS[kind]);
    const megabytes = (await app.order('measure')).megabytes - before.megabytes;
    ok(dropped >= count - MOST_KEPT && dropped <= count, `${dropped} of ${count} ${kind} are reported as dropped.`);
    ok(megabytes <= MAX_MB, `${count} ${kind} left ${megabytes} MB.`);
    ok((await clients.ask('/ipc/invoke/work', { number: -1 })).ok);
    return { ms, stallMs, dropped, megabytes };
  } finally {
    if (clients) clients.close();
    await app.close();
  }
}
