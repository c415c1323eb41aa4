import { z } from 'zod';
import { advice, mention, sentences } from '../../../shared/advice.js';
import type { Reply } from '../../../shared/failure.js';
import { unlessEmpty } from '../../../shared/values/json.js';
import { requireTraffic } from '../../core/degradation.js';
import type { Core } from '../../core/feature.js';
import { trafficOf, type Traffic } from '../../core/ipc/attribution.js';
import type { IpcCall } from '../../core/ipc/ipcCall.js';
import type { ScopedRequest } from '../../core/requests/requests.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { awaitTail } from '../../core/requests/tail.js';
import { notInBrief } from '../../core/routing/brief.js';
import { words } from '../../core/routing/inputs.js';
import { logEntry } from '../logs/routes.js';
import { logsFeature } from '../logs/setup.js';
import { nativeEntry } from '../native/nativeActs.js';
import { showEntry, traceEntry } from '../trace/readTrace.js';
import { traceFeature } from '../trace/setup.js';
import type { TraceEntry } from '../trace/trace.js';
import { uiChanges, type UiReport } from '../ui/snapshot/reportChanges.js';
import { watchUi } from '../ui/snapshot/watchUi.js';
import { Effects } from './effects.js';
import { ioEntry, ioHint, showActs } from './ioEffects.js';
import { LAST_READ_MS, watchState, type StateReport } from './watchState.js';

/** The order of the list says enough. */
const unplaced = { seq: notInBrief(z.number()), time: notInBrief(z.string()) };

export const effectsOutput = z.object({
  logs: logEntry.extend(unplaced).array(),
  ipc: traceEntry.extend(unplaced).array(),
  io: ioEntry.array().optional(),
  native: nativeEntry.array().optional(),
  state: z.object({ path: z.string(), before: z.unknown().optional(), after: z.unknown().optional() }).array(),
  ui: uiChanges.optional(),
  errors: z.record(z.string(), z.unknown()).optional(),
  omitted: z.record(z.string(), z.number()).optional(),
  hint: words().optional(),
});

/** Does a request's work, and adds to its reply what came of that, whether it fails or not. */
export async function gatherEffects(
  core: Core,
  gathering: Map<RequestScope, Effects>,
  request: ScopedRequest,
  scope: RequestScope,
  next: () => Promise<Reply>,
): Promise<Reply & { effects?: z.output<typeof effectsOutput> }> {
  requireTraffic(undefined, advice`Leave out effects and settle, and read ${mention('GET /dev/logs')}.`);
  const [stateSince, uiSince] = await Promise.all([watchState(core, request, scope.id), watchUi(core, request, scope)]);
  const seen = new Effects();
  scope.isFollowed = true;
  gathering.set(scope, seen);
  const reply = await next();
  const hasRun = reply.ok || reply.mayHaveRun !== false;
  if (hasRun)
    await awaitTail(
      scope,
      request.input.settle as number | undefined,
      () => seen.count,
      () => seen.io.isUnfinished || seen.native.isUnfinished,
    );
  await core.places.prepared();
  await request.deadline.extendedBy(LAST_READ_MS).wait(core.get(logsFeature).caughtUp());
  gathering.delete(scope);
  // Also where it is not waited for, since this lets go of the earlier state.
  const state = stateSince();
  if (!hasRun) return reply;
  const ui = uiSince(request.deadline.extendedBy(LAST_READ_MS));
  return { ...reply, effects: report(core, trafficOf(scope), seen, await state, await ui) };
}

function report(
  { redactor, get }: Core,
  { own, suspects }: Traffic,
  seen: Effects,
  { changes, omitted, errors, isPartial }: StateReport,
  window: UiReport,
): z.output<typeof effectsOutput> {
  const entryOf = (call?: IpcCall): TraceEntry | undefined => call && get(traceFeature).entryOf.get(call);
  const left = Object.entries({
    ...seen.omitted,
    io: seen.io.omitted,
    native: seen.native.omitted,
    state: omitted,
    ui: window.omitted,
  }).filter(([, count]) => count > 0);
  const firstSuspect = entryOf(suspects[0])?.seq;
  const hint = sentences(
    left.some(([name]) => ['logs', 'ipc', 'state'].includes(name)) &&
      advice`The rest is in ${mention('GET /dev/logs')}, ${mention('GET /ipc/trace')} and ${mention('GET /dev/state-full')}.`,
    window.omitted > 0 && advice`${mention('GET /ui/snapshot')} has the whole window.`,
    isPartial &&
      'A store is too large to copy whole, so a change that was made deep inside it, in place, may be missing.',
    firstSuspect &&
      advice`The page made other calls meanwhile, which may be this one's after a timer or a fetch: ${mention('GET /ipc/trace', { since: firstSuspect - 1 })}.`,
    ioHint(seen.io),
  );
  return {
    logs: seen.logs.map((json) => JSON.parse(json)),
    ipc: seen.ipc.filter((entry) => entry !== entryOf(own)).map((entry) => showEntry(entry, redactor)),
    io: showActs(seen.io, redactor),
    native: seen.native.show(redactor),
    state: changes,
    ui: window.ui,
    errors: unlessEmpty({ ...errors, ...(window.error && { ui: window.error }) }),
    omitted: unlessEmpty(Object.fromEntries(left)),
    hint,
  };
}
