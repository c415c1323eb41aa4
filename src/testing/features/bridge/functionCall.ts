import { advice, mention, option, TIMEOUT } from '../../../shared/advice.js';
import { timedOut, type Failure } from '../../../shared/failure.js';
import { nearest, unknownName } from '../../../shared/nearest.js';
import { encode } from '../../../shared/values/encode.js';
import { clip } from '../../../shared/values/json.js';
import { trafficOf, type Traffic } from '../../core/ipc/attribution.js';
import type { IpcCall, UnhandledCall } from '../../core/ipc/ipcCall.js';
import type { Page } from '../../core/pages/page.js';
import type { Pages, Target } from '../../core/pages/pages.js';
import { mentions, requireSettled, resultOf, threw, thrownIn } from '../calls/callResult.js';
import type { CallMeta, CallResult, Settled } from '../calls/callResult.js';
import type { CallOutcome } from '../calls/protocol.js';
import { ProxiedCall, type CallRequest } from '../calls/proxiedCall.js';
import { exposedIn, exposureOf } from './listFunctions.js';
import type { FunctionOrder } from './protocol.js';

interface FunctionRequest extends CallRequest {
  path: string;
}

const OTHER_PAGES_PATIENCE_MS = 300;

/** A call of a function that the preload has exposed, from the page's own world. */
export class FunctionCall extends ProxiedCall<FunctionRequest> {
  private readonly traffic = trafficOf(this.request.scope);
  private culprit?: IpcCall | UnhandledCall;

  async run(): Promise<CallResult> {
    const { page, request, traffic } = this;
    const { pages } = this.core;
    traffic.page = { window: page.id, given: 'function' };
    traffic.onStranded = (call) => this.strand(call);
    const args = request.args.map((arg) => encode(arg));
    const order: FunctionOrder = { ...exposureOf(pages, page), ...this.terms, paths: spellingsOf(request.path), args };
    const answer = await this.awaitPage(page.ask<CallOutcome & { path: string }>('callFunction', order));
    if (answer.kind === 'missing') throw await unknownFunction(pages, page, request);
    const { path, ...rest } = answer;
    const outcome = requireSettled(rest, page.id, request.deadline);

    const [first] = traffic.calls;
    // Without isolation there is no other way to learn this.
    if (first && !request.args.includes(first.channel)) page.preload.noteUse(path, first.channel);
    const culprit = (this.culprit = culpritOf(outcome, traffic));
    if (culprit && culprit === traffic.unhandled)
      throw this.catalog.noHandler(culprit, culprit.window).with({ mayHaveRun: true });
    const error = thrownIn(culprit as IpcCall | undefined);
    return error && culprit?.type === 'send' ? threw(error) : resultOf(outcome, error, traffic.calls.at(-1));
  }

  protected notes(): Pick<CallMeta, 'channel' | 'hint'> {
    const { calls, unhandled } = this.traffic;
    return {
      channel: (this.culprit ?? calls[0] ?? unhandled)?.channel,
    };
  }

  protected pendingCall(): IpcCall | undefined {
    return this.traffic.calls.find(({ ms }) => ms === undefined);
  }

  protected whyLate(): Failure {
    this.page.markOverdue();
    return timedOut(
      `${this.request.path} had not returned after ${this.request.deadline.ms} ms.`,
      advice`Allow more time with ${TIMEOUT}, or look for a promise that never settles. If the page is busy, ${mention('POST /control/reload')}.`,
      true,
    ).with({ busyWindow: this.page.id });
  }
}

async function unknownFunction(pages: Pages, page: Page, call: FunctionRequest): Promise<Failure> {
  const pathsIn = async (each: Page, target: Target): Promise<string[]> =>
    (await exposedIn(pages, each, target)).map(({ path }) => path);
  const paths = await pathsIn(page, call);
  const others = pages.all().filter((other) => other !== page && other.status === 'ready');
  const briefly = { deadline: call.deadline.within(OTHER_PAGES_PATIENCE_MS) };
  const lists = await Promise.all(others.map((other) => pathsIn(other, briefly).catch((): string[] => [])));
  const owner = others.find((_other, index) => spellingsOf(call.path).some((path) => lists[index]?.includes(path)));
  const tip =
    paths.length > 0
      ? advice`${mention('GET /bridge')} lists them all.`
      : advice`It exposes none: call a channel from ${mention('GET /ipc/channels')}.`;
  return unknownName(
    'unknown-function',
    `The preload of window ${page.id} exposes no function "${clip(call.path, 200)}".`,
    owner ? [] : nearest(call.path, paths),
    owner ? advice`That of window ${owner.id} does. Add ${option('window', owner.id)}.` : tip,
  );
}

/** As it was typed, then as code or a URL would write the same path. */
function spellingsOf(typed: string): string[] {
  const dotted = typed.replace(/(?:\(\))?\/?$/, '').replaceAll('/', '.');
  return [typed, typed.replace(/\/$/, ''), dotted, dotted.replace(/^(?:window|globalThis)\./, '')];
}

/** Of the messages that the function sent, the one that went wrong, if any. */
function culpritOf(outcome: Settled, { calls, suspects, unhandled }: Traffic): IpcCall | UnhandledCall | undefined {
  const reachedPage = [...calls, ...suspects].find((call) => {
    const error = thrownIn(call);
    return error && mentions(outcome, error);
  });
  if (reachedPage) return reachedPage;
  if (outcome.kind === 'threw') return outcome.message.includes('No handler registered') ? unhandled : undefined;
  // A page never learns that nothing heard its send, or that the listener threw.
  const wasUnheard = unhandled?.type === 'send' && calls.length === 0;
  return wasUnheard ? unhandled : calls.find(thrownIn);
}
