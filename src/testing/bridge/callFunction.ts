import { handlerPending, noHandler, unclonable } from '../channels/callFailures.js';
import {
  mentions,
  resultOf,
  threw,
  thrownIn,
  withMeta,
  type CallMeta,
  type CallReply,
  type CallResult,
  type Settled,
} from '../channels/callResult.js';
import { now } from '../clock.js';
import { resultTooLarge, timedOut, type Failure } from '../failure.js';
import type { Harness } from '../harness.js';
import { nearest, unknownName } from '../nearest.js';
import type { Page } from '../pages/page.js';
import { pageBusy } from '../pages/pageFailures.js';
import type { Target } from '../pages/pages.js';
import type { FunctionCall } from '../pages/runtimeProtocol.js';
import type { Trail } from '../traffic/markedCalls.js';
import { roundMs } from '../traffic/stats.js';
import { encode } from '../values/encode.js';
import { clip } from '../values/json.js';
import { exposedPaths, exposureOf } from './listFunctions.js';

export interface ExposedCall extends Target {
  path: string;
  args: unknown[];
}

/** Calls a function that the preload has exposed, from the page's own world. */
export async function callFunction(harness: Harness, call: ExposedCall): Promise<CallReply> {
  const startedAt = now();
  const page = await harness.pages.ready(call);
  return harness.markedCalls.follow(page.id, (trail) => {
    const meta = (): CallMeta => ({
      via: 'bridge',
      window: page.id,
      ms: roundMs(now() - startedAt),
      channel: (trail.calls[0] ?? trail.unhandled)?.channel,
    });
    const result = dispatch(harness, page, call, trail).then((outcome) => interpret(harness, outcome, trail));
    return withMeta(meta, result);
  });
}

async function dispatch({ pages }: Harness, page: Page, call: ExposedCall, trail: Trail): Promise<Settled> {
  const { deadline } = call;
  const functionCall: FunctionCall = {
    ...exposureOf(pages, page),
    paths: spellingsOf(call.path),
    args: call.args.map((arg) => encode(arg)),
    mark: trail.mark,
    notAfter: Date.now() + deadline.remaining,
  };
  const stranded = trail.stranded.promise.then((sent) => Promise.reject(unclonable(sent)));
  const answer = Promise.race([stranded, page.ask('callFunction', functionCall)]);
  const outcome = await page.during(answer, deadline, () => whyLate(page, call, trail));

  if (outcome.kind === 'expired') throw pageBusy(page.id, deadline.ms);
  if (outcome.kind === 'too-large') throw resultTooLarge(outcome.excess);
  if (outcome.kind !== 'missing') return outcome;
  const paths = await exposedPaths(pages, page, call);
  throw unknownName(
    'unknown-function',
    `The preload of window ${page.id} exposes no function "${clip(call.path, 200)}".`,
    nearest(call.path, paths),
    paths.length > 0 ? 'GET /bridge lists them all.' : 'It exposes none: call a channel from GET /ipc/channels.',
  );
}

/** As it was typed, then as code or a URL would write the same path. */
function spellingsOf(typed: string): string[] {
  const dotted = typed.replace(/(?:\(\))?\/?$/, '').replaceAll('/', '.');
  return [typed, typed.replace(/\/$/, ''), dotted, dotted.replace(/^(?:window|globalThis)\./, '')];
}

function whyLate(page: Page, { path, deadline }: ExposedCall, { calls }: Trail): Failure {
  const pending = calls.find(({ ms }) => ms === undefined);
  if (pending) return handlerPending(pending, deadline.ms);
  page.markOverdue();
  return timedOut(
    `${path} had not returned after ${deadline.ms} ms: it is waiting for something, or window ${page.id} is busy.`,
    'Allow more time with ?timeout=MS. GET /ipc/stats shows a handler that is pending, and GET /health a busy page.',
    true,
  );
}

function interpret({ catalog }: Harness, outcome: Settled, { calls, others, unhandled }: Trail): CallResult {
  // A page never learns that nothing heard its send, or that the listener threw.
  if (unhandled && (outcome.kind === 'threw' || (unhandled.type === 'send' && calls.length === 0))) {
    throw noHandler(unhandled, unhandled.window, catalog.windowsHandling(unhandled)).with({ mayHaveRun: true });
  }
  const inListener = calls.map((call) => call.type === 'send' && thrownIn(call)).find(Boolean);
  if (inListener && outcome.kind === 'value') return threw(inListener);

  const reachedPage = [...calls, ...others].map(thrownIn).find((error) => error && mentions(outcome, error));
  return resultOf(outcome, reachedPage ?? (outcome.kind === 'value' ? calls.map(thrownIn).find(Boolean) : undefined));
}
