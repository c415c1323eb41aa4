import { z } from 'zod';
import { ok } from '../../../ipc/envelope.js';
import { advice, mention, TIMEOUT, type Words } from '../../../shared/advice.js';
import { now } from '../../../shared/clock.js';
import { requireCursor } from '../../../shared/entryPage.js';
import { badOption, Failure, resultTooLarge, timedOut, type Reply } from '../../../shared/failure.js';
import { uniqueId } from '../../../shared/lazyCrypto.js';
import { didYouMean, nearest } from '../../../shared/nearest.js';
import { clip, isJsonObject, unlessEmpty, type Json } from '../../../shared/values/json.js';
import { requireTraffic } from '../../core/degradation.js';
import type { Context } from '../../core/routing/route.js';
import { channelsFeature } from '../channels/setup.js';
import { syntaxError } from '../execute/executeFailures.js';
import { evaluateInPage } from '../execute/inPage.js';
import { showEntry, traceEntry, traceTest } from '../trace/readTrace.js';
import { traceFeature } from '../trace/setup.js';
import type { TraceEntry } from '../trace/trace.js';
import { latestAction } from './input/focusAndMenuStubs.js';
import { replyFromPage } from './replyFromPage.js';
import { NotYet } from './retryOnPage.js';
import type { Frame, Handle } from './scene/frame.js';
import type { Scene } from './scene/scene.js';
import { openShadowRoots } from './scene/survey.js';
import { isFrameShown, isWithin, seenAmong, unreadParts } from './scene/visibility.js';
import { Finder } from './targets/finder.js';
import { inWords, type Locator } from './targets/locator.js';

export interface Condition {
  locator?: Locator;
  text?: string;
  gone: boolean;
}

export const waited = traceEntry
  .partial()
  .extend({ visible: z.boolean().optional(), gone: z.boolean().optional(), value: z.unknown().optional() });
type Waited = z.output<typeof waited>;

const MORE_TIME = advice`or allow more time with ${TIMEOUT}.`;
const ACTION_COUNTS_MS = 10_000;
const FALSY_TAGS = new Set<unknown>(['undefined', 'NaN', '-0']);

const notYet = ({ deadline }: Context, detail: string, tip: Words): NotYet =>
  new NotYet(timedOut(`After ${deadline.ms} ms, ${detail}.`, advice`${tip}, ${MORE_TIME}`, false));

const WATCH = { intent: 'watch', isPatient: true } as const;

export function waitToSee(context: Context, { locator, text, gone }: Condition): Promise<Reply<Waited>> {
  const subject = [text !== undefined && `the text ${JSON.stringify(clip(text, 200))}`, locator && inWords(locator)]
    .filter(Boolean)
    .join(' in ');
  return replyFromPage<Waited>(context, locator, WATCH, async (scene) => {
    await openShadowRoots(scene);
    const found = locator && (await matchesOf(new Finder(scene, context.redactor), locator, gone));
    const isThere =
      text === undefined ? (await seenAmong(found ?? [])).length > 0 : await showsText(scene, text, found);
    if (isThere && !gone) return { visible: true };
    // A ref is one element, and a text must be inside what was found.
    const unread =
      isThere || (locator?.ref && text === undefined)
        ? undefined
        : await unreadParts(scene, text !== undefined && found?.length ? found : undefined);
    if (unread)
      throw notYet(
        context,
        `${subject} is not in the rest of the page, but ${unread}`,
        'Give a "selector" with the "text", or wait for "js"',
      );
    if (gone && !isThere) return { gone: true };
    const how = gone
      ? 'is still visible'
      : found?.length && text === undefined
        ? 'is there, but not visible'
        : 'has not appeared';
    throw notYet(context, `${subject} ${how}`, advice`See what is there with ${mention('GET /ui/snapshot')}`);
  });
}

/** In the whole scene, or in `scopes` and the frames inside them. */
async function showsText(scene: Scene, text: string, scopes: Handle[] | undefined): Promise<boolean> {
  const shows = async (frame: Frame): Promise<boolean> => {
    if (!(await isFrameShown(frame))) return false;
    if (!scopes || (frame.owner && (await isWithin(frame.owner, scopes)))) return frame.call('showsText', text);
    const own = scopes.filter((scope) => scope.frame === frame);
    return own.length > 0 && frame.call('showsText', text, own);
  };
  return (await Promise.all(scene.frames.map(shows))).includes(true);
}

async function matchesOf(finder: Finder, locator: Locator, gone: boolean): Promise<Handle[]> {
  return finder.some(locator).catch((error: unknown) => {
    if (error instanceof NotYet || (gone && error instanceof Failure && error.reply.reason === 'stale-ref')) return [];
    throw error;
  });
}

export function waitForCode(context: Context, js: string): Promise<Reply<Waited>> {
  const { pages, deadline, address } = context;
  return replyFromPage(context, undefined, { ...WATCH, isWhole: false }, async ({ main: { page } }) => {
    // Not the request's own deadline, which a last attempt would meet and report as a hang.
    const result = await evaluateInPage(pages, page, { js, deadline: deadline.extendedBy(100) }, uniqueId());
    const tip = advice`Try the code with ${mention('POST /test/execute')}`;
    switch (result.kind) {
      case 'syntax-error':
        throw syntaxError(result, js, address, '/ui/wait');
      case 'too-large':
        throw resultTooLarge(result.excess);
      case 'threw':
        throw notYet(context, `the code still throws: ${result.message}`, tip);
    }
    const { value } = result;
    if (isJsonObject(value) && value.$js === 'Function')
      throw badOption('The code is a function, which is always true.', 'Send its body, or call it.');
    if (isFalsy(value)) throw notYet(context, `the code is still ${JSON.stringify(value)}`, tip);
    return { value };
  });
}

const isFalsy = (value: Json): boolean =>
  isJsonObject(value) ? FALSY_TAGS.has(value.$js) || (value.$js === 'BigInt' && value.value === '0') : !value;

/** The newest entry that a wait has answered with, for each channel since the latest action. */
let served: { action?: object; seqs: Map<string, number> } = { seqs: new Map() };

/** A quick message has passed before the caller can ask, so by default all since the latest action counts, once. */
export async function waitForChannel(context: Context, channel: string, given?: number): Promise<Reply<Waited>> {
  const { get, redactor, window, deadline } = context;
  const trace = get(traceFeature);
  const catalog = get(channelsFeature);
  const types = catalog.typesOf(channel);
  requireTraffic(unlessEmpty(types));
  const action = latestAction();
  if (served.action !== action) served = { action, seqs: new Map() };
  const isRecent = action && now() - (action.scope.answeredAt ?? Infinity) < ACTION_COUNTS_MS;
  const since = given ?? (isRecent ? (served.seqs.get(channel) ?? action.cursor) : trace.buffer.cursor);
  requireCursor(since, trace.buffer.cursor);
  const matches = traceTest({ channel, window });
  const isMeant = (entry: TraceEntry): boolean => entry.seq > since && entry.endSeq > 0 && matches(entry);

  const { promise: ended, resolve } = Promise.withResolvers<TraceEntry>();
  const hear = (entry: TraceEntry): unknown => isMeant(entry) && resolve(entry);
  trace.on('ended', hear);
  const entry = trace.buffer.after(since).find(isMeant) ?? (await deadline.wait(ended));
  trace.off('ended', hear);
  if (entry && isRecent && served.action === action) served.seqs.set(channel, entry.seq);
  if (entry) return ok(showEntry(entry, redactor));
  const names = catalog.all().map((known) => known.channel);
  const near = names.includes(channel) ? '' : didYouMean(nearest(channel, names));
  throw notYet(
    context,
    `no message on "${clip(channel, 200)}" has completed`,
    advice`${near}See ${mention('GET /ipc/trace')}`,
  ).failure;
}
