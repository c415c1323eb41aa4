import { z } from 'zod';
import { registry } from '../../../main/registry.js';
import { advice, mention, sentences } from '../../../shared/advice.js';
import type { Deadline } from '../../../shared/deadline.js';
import type { Reply } from '../../../shared/failure.js';
import { unlessEmpty, type Json } from '../../../shared/values/json.js';
import { requireTraffic } from '../../core/degradation.js';
import type { Core } from '../../core/feature.js';
import { trafficOf, type Traffic } from '../../core/ipc/attribution.js';
import type { IpcCall } from '../../core/ipc/ipcCall.js';
import type { ScopedRequest } from '../../core/requests/requests.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import { awaitTail } from '../../core/requests/tail.js';
import { words } from '../../core/routing/inputs.js';
import { logEntry } from '../logs/routes.js';
import { readAppSource, readEach, SOURCE_TIMEOUT_MS, type Readings } from '../state/readState.js';
import { showEntry, traceEntry } from '../trace/readTrace.js';
import { traceFeature } from '../trace/setup.js';
import type { TraceEntry } from '../trace/trace.js';
import { Effects } from './effects.js';
import { stateChanges } from './stateChanges.js';

/** What the state may take after a call that has used up its time. */
const LAST_READ_MS = 300;

export const effectsOutput = z.object({
  logs: logEntry.array(),
  ipc: traceEntry.array(),
  state: z.object({ path: z.string(), before: z.unknown().optional(), after: z.unknown().optional() }).array(),
  errors: z.record(z.string(), z.unknown()).optional(),
  omitted: z.record(z.string(), z.number()).optional(),
  hint: words().optional(),
});

/** Does a request's work, and adds to its reply what came of that, whether it fails or not. */
export async function gatherEffects(
  core: Core,
  gathering: Map<RequestScope, Effects>,
  { deadline, input }: ScopedRequest,
  scope: RequestScope,
  next: () => Promise<Reply>,
): Promise<Reply & { effects?: z.output<typeof effectsOutput> }> {
  requireTraffic(undefined, advice`Leave out effects and settle, and read ${mention('GET /dev/logs')}.`);
  const before = await readState(core, deadline.within(SOURCE_TIMEOUT_MS));
  const seen = new Effects();
  scope.isFollowed = true;
  gathering.set(scope, seen);
  const reply = await next();
  const hasRun = reply.ok || reply.mayHaveRun !== false;
  if (hasRun) await awaitTail(scope, input.settle as number | undefined, () => seen.count);
  await core.places.prepared();
  gathering.delete(scope);
  if (!hasRun) return reply;
  const after = await readState(core, deadline.atLeast(LAST_READ_MS).within(SOURCE_TIMEOUT_MS));
  return { ...reply, effects: report(core, trafficOf(scope), seen, before, after) };
}

const readState = (core: Core, deadline: Deadline): Promise<Readings> =>
  readEach([...registry.stateSources.keys()], (name) => readAppSource(core, name, { deadline }));

function report(
  { redactor, get }: Core,
  { own, suspects }: Traffic,
  seen: Effects,
  before: Readings,
  after: Readings,
): z.output<typeof effectsOutput> {
  const entryOf = (call?: IpcCall): TraceEntry | undefined => call && get(traceFeature).entryOf.get(call);
  const errors = { ...before.errors, ...after.errors };
  const valuesOf = ({ values }: Readings): Json =>
    Object.fromEntries(Object.entries(values).filter(([name]) => !Object.hasOwn(errors, name)));
  const { changes, omitted } = stateChanges(valuesOf(before), valuesOf(after), redactor);
  const left = Object.entries({ ...seen.omitted, state: omitted }).filter(([, count]) => count > 0);
  const firstSuspect = entryOf(suspects[0])?.seq;
  const hint = sentences(
    left.length > 0 &&
      advice`The rest is in ${mention('GET /dev/logs')}, ${mention('GET /ipc/trace')} and ${mention('GET /dev/state-full')}.`,
    firstSuspect &&
      advice`The page made other calls meanwhile, which may be this one's after a timer or a fetch: ${mention('GET /ipc/trace', { since: firstSuspect - 1 })}.`,
  );
  return {
    logs: seen.logs.map((json) => JSON.parse(json)),
    ipc: seen.ipc.filter((entry) => entry !== entryOf(own)).map((entry) => showEntry(entry, redactor)),
    state: changes,
    errors: unlessEmpty(errors),
    omitted: unlessEmpty(Object.fromEntries(left)),
    hint,
  };
}
