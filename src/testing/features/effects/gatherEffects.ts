import { setTimeout as delay } from 'node:timers/promises';
import { CHANNEL_TYPES } from '../../../ipc/channelDefinitions.js';
import { registry } from '../../../main/registry.js';
import type { Deadline } from '../../../shared/deadline.js';
import { explainBusy } from '../debug/hangs.js';
import { asFailure, type FailureReply } from '../../../shared/failure.js';
import type { Core } from '../../core/core.js';
import type { Reply } from '../../core/routing/route.js';
import { readAppSource, SOURCE_TIMEOUT_MS } from '../state/readState.js';
import type { Fault } from '../faults/faults.js';
import { showEntry } from '../trace/readTrace.js';
import { requireTraffic } from '../../core/ipc/requireTraffic.js';
import type { Json, JsonObject } from '../../../shared/values/json.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { DialogNote } from '../dialogs/dialogs.js';
import { Effects } from './effects.js';
import { heldUp } from '../dialogs/openDialogs.js';
import { stateChanges } from './stateChanges.js';

export interface EffectOptions {
  effects?: boolean;
  settle?: number;
}

/** The tail of a call, such as a push on the next tick, is waited for until it has been quiet for this long. */
const QUIET_MS = 30;
const MAX_TAIL_MS = 300;
const MAX_LISTENER_WAIT_MS = 2000;
/** What the state may take after a call that has used up its time. */
const LAST_READ_MS = 300;

type State = Map<string, { value: Json } | { failure: FailureReply }>;

/** Runs a request that sets the app's code going, and adds to its reply what came of it, whether it fails or not. */
export function asCause(
  harness: Core,
  deadline: Deadline,
  { effects, settle }: EffectOptions,
  work: (scope: RequestScope) => Promise<Reply>,
): Promise<Reply> {
  return harness.requests.during(deadline, async (scope) => {
    const wantsEffects = effects ?? settle !== undefined;
    if (wantsEffects) requireTraffic(CHANNEL_TYPES, 'Leave out effects and settle, and read GET /dev/logs.');
    const before = wantsEffects ? await readState(harness, deadline.within(SOURCE_TIMEOUT_MS)) : undefined;
    const seen = (scope.effects = before && new Effects());
    const reply = await work(scope).then(
      (own) => scope.failure?.with({ mayHaveRun: true }).reply ?? own,
      async (error: unknown) => (await explainBusy(harness.pages, asFailure(error))).reply,
    );
    const hasRun = reply.ok || (reply as FailureReply).mayHaveRun !== false;
    if (!before || !seen || !hasRun) return withNotes(harness, reply, scope);

    await awaitTail(seen, scope, deadline, settle);
    scope.effects = undefined;
    const after = await readState(harness, deadline.atLeast(LAST_READ_MS).within(SOURCE_TIMEOUT_MS));
    return { ...withNotes(harness, reply, scope), effects: report(harness, scope, seen, before, after) };
  });
}

export function withNotes({ redactor }: Core, reply: Reply, { calls, suspects, dialogs, errors }: RequestScope): Reply {
  const fault = [...calls, ...suspects].find((call) => call.fault)?.fault;
  const { error } = (reply.meta ?? {}) as { error?: JsonObject };
  if (!fault && !error && dialogs.length + errors.length === 0) return reply;
  const meta = {
    ...reply.meta,
    error: error && redactor.errorFields(error),
    errors: errors.length > 0 ? errors : undefined,
    fault: fault?.toJSON(),
    dialogs: dialogs.length > 0 ? dialogs : undefined,
  };
  const recovery = reply.ok ? undefined : ownDoing(reply as FailureReply, fault, dialogs);
  const isHeldUp = (reply as FailureReply).reason === 'timeout' && dialogs.some(({ outcome }) => outcome === 'open');
  if (isHeldUp)
    return { ...reply, ...heldUp(`${(reply as FailureReply).detail} The dialog in meta.dialogs has opened.`), meta };
  return { ...reply, ...(recovery && { recovery }), meta };
}

/** A failure that the harness has brought about is no reason to fix the handler. */
function ownDoing(
  { reason, meta = {} }: FailureReply,
  fault: Fault | undefined,
  dialogs: DialogNote[],
): string | undefined {
  const isByFault = fault?.spec.fail !== undefined || (reason === 'timeout' && fault?.spec.delayMs);
  if (isByFault) return 'This is the doing of the fault in meta.fault. Remove it with DELETE /ipc/faults.';
  const isByDialog = 'error' in meta && dialogs.some(({ outcome }) => outcome === 'threw');
  return isByDialog
    ? 'Queue an answer for the dialog in meta.dialogs with POST /dev/dialogs, then call again.'
    : undefined;
}

async function awaitTail(seen: Effects, scope: RequestScope, deadline: Deadline, settle?: number): Promise<void> {
  const listeners = deadline.within(MAX_LISTENER_WAIT_MS);
  while (scope.pending > 0 && !listeners.passed) await delay(5);
  await listeners.race(Promise.all(seen.unfinished), () => {});
  if (settle !== undefined) return delay(Math.min(settle, deadline.remaining));
  const tail = deadline.within(MAX_TAIL_MS);
  for (let count = -1; count !== seen.count && !tail.passed;) {
    ({ count } = seen);
    await delay(QUIET_MS);
  }
}

async function readState(harness: Core, deadline: Deadline): Promise<State> {
  const reads = Array.from(registry.stateSources.keys(), async (name) => {
    const result = await readAppSource(harness, name, { deadline }).then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: asFailure(error).reply }),
    );
    return [name, result] as const;
  });
  return new Map(await Promise.all(reads));
}

function report({ redactor }: Core, { suspects }: RequestScope, seen: Effects, before: State, after: State): object {
  const errors = new Map(
    [...before, ...after].flatMap(([name, read]) => ('failure' in read ? [[name, read.failure]] : [])),
  );
  const valuesOf = (state: State): Json =>
    Object.fromEntries(
      [...state].flatMap(([name, read]) => ('value' in read && !errors.has(name) ? [[name, read.value]] : [])),
    );
  const { changes, omitted } = stateChanges(valuesOf(before), valuesOf(after), redactor);
  const left = Object.entries({ ...seen.omitted, state: omitted }).filter(([, count]) => count > 0);
  const firstSuspect = suspects[0]?.traced?.seq;
  const hints = [
    left.length > 0 && 'The rest is in /dev/logs, /ipc/trace and /dev/state-full.',
    firstSuspect &&
      `The page made other calls meanwhile, which may be this one's after a timer or a fetch: GET /ipc/trace?since=${firstSuspect - 1}.`,
  ];
  return {
    logs: seen.logs.map((json) => JSON.parse(json) as Json),
    ipc: seen.ipc.filter((entry) => entry !== seen.own).map((entry) => showEntry(entry, redactor)),
    state: changes,
    errors: errors.size > 0 ? Object.fromEntries(errors) : undefined,
    omitted: left.length > 0 ? Object.fromEntries(left) : undefined,
    hint: hints.filter(Boolean).join(' ') || undefined,
  };
}
