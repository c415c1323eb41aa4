import { asCause, withNotes, type EffectOptions } from '../effects/gatherEffects.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { CallMeta, CallResult } from './callResult.js';
import { ChannelCall, type ChannelRequest } from './channelCall.js';
import { now } from '../../../shared/clock.js';
import { asFailure, Failure, resultTooLarge, type FailureReply } from '../../../shared/failure.js';
import type { Core } from '../../core/core.js';
import { requireChannel } from './ipcProxy.js';
import { MAX_REPLY_BYTES, MIB, TOO_LARGE } from '../../../shared/limits.js';
import type { Reply } from '../../core/routing/route.js';
import type { Page } from '../../core/pages/page.js';
import type { Target } from '../../core/pages/pages.js';
import { roundMs } from '../stats/stats.js';

export interface Batch extends Target, EffectOptions, Pick<ChannelRequest, 'via'> {
  calls: { channel: string; args: unknown[] }[];
  parallel: boolean;
}

interface Entry {
  scope: RequestScope;
  trip?: ChannelCall;
  result: Promise<CallResult | Failure>;
}

/** What ends a batch early, as against one of its calls. */
const CUTS = new Set(['timeout', 'navigated', 'renderer-gone', 'no-window']);

const isCut = (result?: CallResult | Failure): boolean => result instanceof Failure && CUTS.has(result.reply.reason);

let lastBatch = 0;

/** Makes many calls in one trip to the page. */
export async function callInBatch(harness: Core, batch: Batch): Promise<Reply> {
  // Each call has a cause of its own. They share the batch's effects, until those have been gathered.
  const requests: RequestScope[] = [];
  try {
    return await asCause(harness, batch.deadline, batch, ({ effects }) =>
      run(harness, batch, () => {
        const scope = Object.assign(harness.requests.open(batch.deadline), { effects });
        requests.push(scope);
        return scope;
      }),
    );
  } finally {
    for (const scope of requests) harness.requests.close(scope);
  }
}

async function run(harness: Core, batch: Batch, newCause: () => RequestScope): Promise<Reply> {
  const { deadline, via } = batch;
  const startedAt = now();
  const page = await harness.pages.ready(batch);
  const id = ++lastBatch;
  const entries: Entry[] = [];
  const withinLimit = sizeLimit();
  let earlier: Promise<unknown> = Promise.resolve();
  for (const call of batch.calls) {
    const place = { id, earlier: batch.parallel ? undefined : earlier };
    const entry = begin(harness, page, { ...call, scope: newCause(), deadline, via, batch: place });
    entry.result = entry.result.then(withinLimit);
    entries.push(entry);
    if (entry.trip) earlier = entry.result;
  }

  const results = await Promise.all(entries.map(({ result }) => result));
  const data = repliesTo(harness, entries, results, batch.parallel);
  const direct = entries.find(({ trip }) => trip?.via === 'ipcRenderer')?.trip;
  // A bridge may have only one of the two methods. A call that was cut may not have learnt its way.
  const bridged = entries.some(({ trip }, index) => trip?.via === 'bridge' && !isCut(results[index]));
  const which = !bridged ? 'Calls' : direct?.isInvoke ? 'The invokes' : 'The sends';
  const meta = {
    via: direct && !bridged ? 'ipcRenderer' : 'bridge',
    window: page.id,
    ms: roundMs(now() - startedAt),
    failed: data.filter(({ ok, meta }) => !ok || (meta as CallMeta | undefined)?.handlerFailed).length,
    hint: direct && `${which} went straight to ipcRenderer, so the preload's checks were skipped.`,
  };
  return { ok: true, data, meta };
}

function begin(harness: Core, page: Page, call: Omit<ChannelRequest, 'type'>): Entry {
  const { catalog } = harness;
  const { channel, scope } = call;
  try {
    const isSend = !catalog.has({ channel, type: 'invoke' }) && catalog.has({ channel, type: 'send' });
    const trip = new ChannelCall(harness, page, requireChannel(catalog, { ...call, type: isSend ? 'send' : 'invoke' }));
    return { scope, trip, result: trip.run().catch(asFailure) };
  } catch (error) {
    return { scope, result: Promise.resolve(asFailure(error)) };
  }
}

function repliesTo(harness: Core, entries: Entry[], results: (CallResult | Failure)[], isParallel: boolean): Reply[] {
  const lastArrived = entries.findLastIndex(({ trip }) => trip?.arrived);
  // In order, the page begins a call only once it has the result of the invoke before.
  let isBehindAnother = false;
  return entries.map(({ scope, trip }, index) => {
    const result = results[index] as CallResult | Failure;
    const wasCut = trip !== undefined && isCut(result);
    const reply = wasCut ? afterCut(trip, scope, result as Failure, isBehindAnother) : replyOf(result, trip);
    const holdsTheRest = trip?.isInvoke && index >= lastArrived && wasCut && trip.arrived?.ms === undefined;
    isBehindAnother ||= !isParallel && Boolean(holdsTheRest);
    return withNotes(harness, reply, scope);
  });
}

function replyOf(result: CallResult | Failure, trip?: ChannelCall): Reply {
  if (result instanceof Failure) return result.reply;
  const { envelope, error, handlerFailed } = result;
  const hint = trip?.hint(false);
  return error || hint || handlerFailed ? { ...envelope, meta: { hint, error, handlerFailed } } : envelope;
}

function afterCut(trip: ChannelCall, scope: RequestScope, failure: Failure, isBehindAnother: boolean): Reply {
  const own = trip.handlersResult();
  if (own)
    return {
      ...own.envelope,
      meta: {
        error: own.error,
        handlerFailed: own.handlerFailed,
        hint: "The page did not pass this on. It is the handler's own result.",
      },
    };
  if (trip.arrived) return { ...failure.reply, ran: true } as FailureReply;
  if (!isBehindAnother) return failure.reply;
  // A bridge that refused the calls before this one could have let it begin. If so, main turns it away.
  scope.isWithdrawn = true;
  return failure.with({
    detail: `The batch ended before this call began (${failure.reply.reason}).`,
    recovery: 'See the entries before it for the cause, and send it again.',
    mayHaveRun: false,
  }).reply;
}

/** A result that does not fit beside the others costs its own entry, and is let go of at once. */
function sizeLimit(): (result: CallResult | Failure) => CallResult | Failure {
  // Less what the failures of a full batch can take.
  let room = MAX_REPLY_BYTES - MIB;
  return (result) => {
    const size = result instanceof Failure ? 0 : Buffer.byteLength(JSON.stringify(result));
    if (size > room) return resultTooLarge(`${TOO_LARGE}, together with the others`);
    room -= size;
    return result;
  };
}
