import { tip } from '../../../shared/advice.js';
import { asFailure, Failure, resultTooLarge, type FailureReply, type Reply } from '../../../shared/failure.js';
import { MAX_REPLY_BYTES, MIB, TOO_LARGE } from '../../../shared/limits.js';
import type { Core } from '../../core/feature.js';
import type { Page } from '../../core/pages/page.js';
import type { Requests } from '../../core/requests/requests.js';
import type { RequestScope } from '../../core/requests/requestScope.js';
import type { Context } from '../../core/routing/route.js';
import { channelsFeature } from '../channels/setup.js';
import type { CallMeta, CallResult } from './callResult.js';
import { ChannelCall, type ChannelRequest } from './channelCall.js';
import { requireChannel } from './ipcProxy.js';

export interface Batch extends Pick<ChannelRequest, 'via'> {
  calls: { channel: string; args: unknown[] }[];
  parallel: boolean;
}

interface Entry {
  scope: RequestScope;
  call?: ChannelCall;
  result: Promise<CallResult | Failure>;
}

/** What ends a batch early, as against one of its calls. */
const CUTS = new Set(['timeout', 'navigated', 'renderer-gone', 'no-window']);

const isCut = (result?: CallResult | Failure): boolean => result instanceof Failure && CUTS.has(result.reply.reason);

let lastBatch = 0;

/** Makes many calls in one round trip to the page. Each has a scope of its own, as a part of the batch's. */
export async function callInBatch(context: Context, whole: RequestScope, batch: Batch): Promise<Reply<Reply[]>> {
  const { deadline, pages, requests } = context;
  const { via } = batch;
  const page = await pages.ready(context);
  const id = ++lastBatch;
  const entries: Entry[] = [];
  const withinLimit = sizeLimit();
  let earlier: Promise<unknown> = Promise.resolve();
  for (const asked of batch.calls) {
    const place = { id, earlier: batch.parallel ? undefined : earlier };
    const entry = begin(context, page, { ...asked, scope: requests.partOf(whole), deadline, via, batch: place });
    entry.result = entry.result.then(withinLimit);
    entries.push(entry);
    if (entry.call) earlier = entry.result;
  }

  const results = await Promise.all(entries.map(({ result }) => result));
  const data = repliesTo(requests, entries, results, batch.parallel);
  const direct = entries.find(({ call }) => call?.via === 'ipcRenderer')?.call;
  // A bridge may have only one of the two methods. A call that was cut may not have learnt its way.
  const bridged = entries.some(({ call }, index) => call?.via === 'bridge' && !isCut(results[index]));
  const which = !bridged ? 'Calls' : direct?.isInvoke ? 'The invokes' : 'The sends';
  const skipped = `${which} went straight to ipcRenderer, so the preload's checks were skipped.`;
  const meta = {
    via: direct && !bridged ? 'ipcRenderer' : 'bridge',
    window: page.id,
    ms: whole.elapsedMs,
    failed: data.filter(({ ok, meta }) => !ok || (meta as CallMeta | undefined)?.handlerFailed).length,
    // Where `via` is the bridge, nothing else says that some calls skipped it.
    hint: direct && (bridged ? skipped : tip(skipped)),
  };
  return { ok: true, data, meta };
}

function begin(core: Core, page: Page, request: Omit<ChannelRequest, 'type'>): Entry {
  const catalog = core.get(channelsFeature);
  const { channel, scope } = request;
  try {
    const isSend = !catalog.has({ channel, type: 'invoke' }) && catalog.has({ channel, type: 'send' });
    const call = new ChannelCall(core, page, requireChannel(catalog, { ...request, type: isSend ? 'send' : 'invoke' }));
    return { scope, call, result: call.run().catch(asFailure) };
  } catch (error) {
    return { scope, result: Promise.resolve(asFailure(error)) };
  }
}

function repliesTo(
  requests: Requests,
  entries: Entry[],
  results: (CallResult | Failure)[],
  isParallel: boolean,
): Reply[] {
  const lastArrived = entries.findLastIndex(({ call }) => call?.arrived);
  // In order, the page begins a call only once it has the result of the invoke before.
  let isBehindAnother = false;
  return entries.map(({ scope, call }, index) => {
    const result = results[index] as CallResult | Failure;
    const wasCut = call !== undefined && isCut(result);
    const reply = wasCut ? afterCut(call, scope, result as Failure, isBehindAnother) : replyOf(result, call);
    const holdsTheRest = call?.isInvoke && index >= lastArrived && wasCut && call.arrived?.ms === undefined;
    isBehindAnother ||= !isParallel && Boolean(holdsTheRest);
    return requests.annotated(reply, scope);
  });
}

function replyOf(result: CallResult | Failure, call?: ChannelCall): Reply {
  if (result instanceof Failure) return result.reply;
  const { envelope, error, handlerFailed } = result;
  const hint = call?.notes().hint;
  return error || hint || handlerFailed ? { ...envelope, meta: { hint, error, handlerFailed } } : envelope;
}

function afterCut(call: ChannelCall, scope: RequestScope, failure: Failure, isBehindAnother: boolean): Reply {
  const own = call.handlersResult();
  if (own)
    return {
      ...own.envelope,
      meta: {
        error: own.error,
        handlerFailed: own.handlerFailed,
        hint: "The page did not pass this on. It is the handler's own result.",
      },
    };
  if (call.arrived) return { ...failure.reply, ran: true } as FailureReply;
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
