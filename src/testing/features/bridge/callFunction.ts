import type { RequestScope } from '../../core/requests/requestScope.js';
import { handlerPending, noHandler, unclonable } from '../calls/callFailures.js';
import {
  mentions,
  requireSettled,
  resultOf,
  threw,
  thrownIn,
  withMeta,
  type CallMeta,
  type CallReply,
  type CallResult,
  type Settled,
} from '../calls/callResult.js';
import { now } from '../../../shared/clock.js';
import { timedOut, type Failure } from '../../../shared/failure.js';
import type { Core } from '../../core/core.js';
import { nearest, unknownName } from '../../../shared/nearest.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages, Target } from '../../core/pages/pages.js';
import type { FunctionCall, Outcome } from '../../core/pages/runtimeProtocol.js';
import type { IpcCall, UnhandledCall } from '../../core/ipc/ipcCall.js';
import { roundMs } from '../stats/stats.js';
import { encode } from '../../../shared/values/encode.js';
import { clip } from '../../../shared/values/json.js';
import { exposedIn, exposureOf } from './listFunctions.js';

export interface ExposedCall extends Target {
  path: string;
  args: unknown[];
  scope: RequestScope;
}

const OTHER_PAGES_PATIENCE_MS = 300;

/** Calls a function that the preload has exposed, from the page's own world. */
export async function callFunction(harness: Core, call: ExposedCall): Promise<CallReply> {
  const startedAt = now();
  const { scope } = call;
  const page = await harness.pages.ready(call);
  harness.requests.suspect(scope, page.id);
  let blamed: UnhandledCall | undefined;
  const meta = (): CallMeta => ({
    via: 'bridge',
    window: page.id,
    ms: roundMs(now() - startedAt),
    channel: (blamed ?? scope.calls[0] ?? scope.unhandled)?.channel,
    hint: scope.unhandled?.hadCatchAll ? `Only an ipc-message listener heard "${scope.unhandled.channel}".` : undefined,
  });
  const result = dispatch(harness, page, call).then(({ outcome, path }) => {
    const [first] = scope.calls;
    // Without isolation there is no other way to learn this.
    if (first && !call.args.includes(first.channel)) page.preload.noteUse(path, first.channel);
    blamed = culpritOf(outcome, scope);
    return interpret(harness, outcome, scope, blamed);
  });
  return withMeta(meta, result);
}

async function dispatch({ pages }: Core, page: Page, call: ExposedCall): Promise<{ outcome: Settled; path: string }> {
  const { deadline, scope } = call;
  const functionCall: FunctionCall = {
    ...exposureOf(pages, page),
    paths: spellingsOf(call.path),
    args: call.args.map((arg) => encode(arg)),
    requestId: scope.id,
    notAfter: Date.now() + deadline.remaining,
  };
  const stranded = new Promise<never>((_resolve, reject) => (scope.onStranded = (sent) => reject(unclonable(sent))));
  const answer = Promise.race([stranded, page.ask<Outcome & { path: string }>('callFunction', functionCall)]);
  const outcome = await page.during(answer, deadline, () => whyLate(page, call));

  if (outcome.kind === 'missing') throw await unknownFunction(pages, page, call);
  const { path, ...settled } = outcome;
  return { outcome: requireSettled(settled, page.id, deadline), path };
}

async function unknownFunction(pages: Pages, page: Page, call: ExposedCall): Promise<Failure> {
  const pathsIn = async (each: Page, target: Target): Promise<string[]> =>
    (await exposedIn(pages, each, target)).map(({ path }) => path);
  const paths = await pathsIn(page, call);
  const others = pages.all().filter((other) => other !== page && other.status === 'ready');
  const briefly = { deadline: call.deadline.within(OTHER_PAGES_PATIENCE_MS) };
  const lists = await Promise.all(others.map((other) => pathsIn(other, briefly).catch((): string[] => [])));
  const owner = others.find((_other, index) => spellingsOf(call.path).some((path) => lists[index]?.includes(path)));
  const advice =
    paths.length > 0 ? 'GET /bridge lists them all.' : 'It exposes none: call a channel from GET /ipc/channels.';
  return unknownName(
    'unknown-function',
    `The preload of window ${page.id} exposes no function "${clip(call.path, 200)}".`,
    owner ? [] : nearest(call.path, paths),
    owner ? `That of window ${owner.id} does. Add ?window=${owner.id}.` : advice,
  );
}

/** As it was typed, then as code or a URL would write the same path. */
function spellingsOf(typed: string): string[] {
  const dotted = typed.replace(/(?:\(\))?\/?$/, '').replaceAll('/', '.');
  return [typed, typed.replace(/\/$/, ''), dotted, dotted.replace(/^(?:window|globalThis)\./, '')];
}

function whyLate(page: Page, { path, deadline, scope }: ExposedCall): Failure {
  const pending = scope.calls.find(({ ms }) => ms === undefined);
  if (pending) return handlerPending(pending, deadline.ms);
  page.markOverdue();
  return timedOut(
    `${path} had not returned after ${deadline.ms} ms.`,
    'Allow more time with ?timeout=MS, or look for a promise that never settles. If the page is busy, POST /control/reload.',
    true,
  ).with({ busyWindow: page.id });
}

/** Of the messages that the function sent, the one that went wrong, if any. */
function culpritOf(
  outcome: Settled,
  { calls, suspects, unhandled }: RequestScope,
): IpcCall | UnhandledCall | undefined {
  const reachedPage = [...calls, ...suspects].find((call) => {
    const error = thrownIn(call);
    return error && mentions(outcome, error);
  });
  if (reachedPage) return reachedPage;
  if (outcome.kind === 'threw') return outcome.message.includes('No handler registered') ? unhandled : undefined;
  // A page never learns that nothing heard its send, or that the listener threw.
  const wasUnheard = unhandled?.type === 'send' && !unhandled.hadCatchAll && calls.length === 0;
  return wasUnheard ? unhandled : calls.find(thrownIn);
}

function interpret(
  { catalog }: Core,
  outcome: Settled,
  { unhandled, calls }: RequestScope,
  culprit: UnhandledCall | undefined,
): CallResult {
  if (culprit && culprit === unhandled) {
    throw noHandler(culprit, culprit.window, catalog.windowsHandling(culprit)).with({ mayHaveRun: true });
  }
  const error = thrownIn(culprit as IpcCall | undefined);
  return error && culprit?.type === 'send' ? threw(error) : resultOf(outcome, error, calls.at(-1));
}
