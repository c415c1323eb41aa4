import { setTimeout as delay } from 'node:timers/promises';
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
import { words } from '../../core/routing/inputs.js';
import { logEntry } from '../logs/routes.js';
import { readAppSource, readEach, SOURCE_TIMEOUT_MS, type Readings } from '../state/readState.js';
import { showEntry, traceEntry } from '../trace/readTrace.js';
import { traceFeature } from '../trace/setup.js';
import type { TraceEntry } from '../trace/trace.js';
import { Effects } from './effects.js';
import { ioEntry, ioHint, showActs } from './ioEffects.js';
import { stateChanges } from './stateChanges.js';

/** The tail of a call, such as a push on the next tick, is waited for until it has been quiet for this long. */
const QUIET_MS = 30;
const MAX_TAIL_MS = 300;
const MAX_LISTENER_WAIT_MS = 2000;
/** What the state may take after a call that has used up its time. */
const LAST_READ_MS = 300;

export const effectsOutput = z.object({
  logs: logEntry.array(),
  ipc: traceEntry.array(),
  io: ioEntry.array().optional(),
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
  if (hasRun) await awaitTail(seen, scope, input.settle as number | undefined);
  await core.places.prepared();
  gathering.delete(scope);
  if (!hasRun) return reply;
  const after = await readState(core, deadline.atLeast(LAST_READ_MS).within(SOURCE_TIMEOUT_MS));
  return { ...reply, effects: report(core, trafficOf(scope), seen, before, after) };
}

async function awaitTail(seen: Effects, scope: RequestScope, settle?: number): Promise<void> {
  const { deadline } = scope;
  const listeners = deadline.within(MAX_LISTENER_WAIT_MS);
  await scope.untilIdle(listeners);
  await listeners.wait(Promise.all(seen.unfinished));
  if (settle !== undefined) return delay(Math.min(settle, deadline.remaining));

  const tail = deadline.within(MAX_TAIL_MS);
  for (let count = -1; (count !== seen.count && !tail.passed) || (seen.io.isUnfinished && !listeners.passed);) {
    ({ count } = seen);
    await delay(QUIET_MS);
  }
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
  const left = Object.entries({ ...seen.omitted, io: seen.io.omitted, state: omitted }).filter(
    ([, count]) => count > 0,
  );
  const firstSuspect = entryOf(suspects[0])?.seq;
  const hint = sentences(
    left.some(([name]) => name !== 'io') &&
      advice`The rest is in ${mention('GET /dev/logs')}, ${mention('GET /ipc/trace')} and ${mention('GET /dev/state-full')}.`,
    firstSuspect &&
      advice`The page made other calls meanwhile, which may be this one's after a timer or a fetch: ${mention('GET /ipc/trace', { since: firstSuspect - 1 })}.`,
    ioHint(seen.io),
  );
  return {
    logs: seen.logs.map((json) => JSON.parse(json)),
    ipc: seen.ipc.filter((entry) => entry !== entryOf(own)).map((entry) => showEntry(entry, redactor)),
    io: showActs(seen.io, redactor),
    state: changes,
    errors: unlessEmpty(errors),
    omitted: unlessEmpty(Object.fromEntries(left)),
    hint,
  };
}
