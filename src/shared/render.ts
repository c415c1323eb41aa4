import type { ErrorCode } from '../ipc/envelope.js';
import { stringifyFor, type Caller, type Reader } from './advice.js';
import { notFound, resultTooLarge, withMeta, type FailureReply, type Reply } from './failure.js';
import { MAX_REPLY_BYTES, MCP_REPLY_BYTES, TOO_LARGE } from './limits.js';
import { didYouMean, nearest } from './nearest.js';
import type { RouteHead } from './routeSpec.js';
import type { Redactor } from './secrets/redactor.js';
import { clip, isJsonObject, type Json, type JsonObject } from './values/json.js';
import { pick } from './values/pick.js';
import { bytesOf, shrink, shrinkItems, shrinkValues } from './values/shrink.js';

const STATUS: Record<ErrorCode, number> = {
  VALIDATION: 400,
  UNAUTHORIZED: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  LIMIT_EXCEEDED: 413,
  RUNTIME: 500,
  NOT_INITIALIZED: 503,
};

/** A program branches on these, so they are never cut. */
const KEPT_WHOLE = new Set(['ok', 'code', 'reason', 'mayHaveRun']);

/** From its rarest character, which makes the search quick. */
const ERROR_TAG = '$js":"Error"';
const MISSED_PICK_BYTES = 1000;
/** Enough for a failure's code and the start of its words. */
const LEAST_OF_AN_ENVELOPE = 400;

export interface Rendered {
  status: number;
  body: string | Uint8Array;
  /** The default is JSON. */
  type?: string;
  headers?: Record<string, string>;
}

export interface RenderOptions {
  pick?: string;
  maxBytes?: number;
  route?: Pick<RouteHead, 'answers'> & { listsEnvelopes?: boolean };
  /** Added to the reply's own, if it has an envelope. */
  meta?: object;
  redactor?: Redactor;
  reader?: Reader;
}

/** The `maxBytes` of a request that gives none. */
export const defaultBytesFor = (caller?: Caller): number | undefined =>
  caller === 'mcp' ? MCP_REPLY_BYTES : undefined;

/** The `brief` of a request that gives none. */
export const isBriefFor = (caller?: Caller): boolean => caller === 'mcp';

/** A reply as HTTP, in its route's form, after `pick`, `maxBytes` and the size limit. */
export function render(given: Reply, options: RenderOptions = {}): Rendered {
  const { route, redactor, reader } = options;
  const answers = given.ok ? route?.answers : undefined;
  if (answers === 'image') return { status: 200, type: 'image/png', body: given.data as Buffer };
  if (answers === 'document' && !options.pick && !options.maxBytes)
    return { status: 200, body: `${JSON.stringify(given.data)}\n` };
  const shaped = answers === 'fields' ? ({ ok: true, ...(given.data as object) } as Reply) : given;
  const reply = options.meta ? withMeta(shaped, options.meta) : shaped;
  const picked = options.pick && reply.ok ? applyPick(reply, options.pick) : reply;
  let body = `${stringifyFor(reader, picked)}\n`;
  if (redactor && body.includes(ERROR_TAG)) body = withErrorsMasked(body, redactor);
  if (options.maxBytes && Buffer.byteLength(body) > options.maxBytes)
    body = cutToSize(body, options.maxBytes, Boolean(route?.listsEnvelopes) && !options.pick);
  if (body.length > MAX_REPLY_BYTES / 3 && Buffer.byteLength(body) > MAX_REPLY_BYTES)
    return render(resultTooLarge(TOO_LARGE).reply, { reader });
  return { status: statusOf(picked), body };
}

function withErrorsMasked(body: string, redactor: Redactor): string {
  const mask = (_key: string, value: Json): Json =>
    isJsonObject(value) && value.$js === 'Error' ? redactor.errorFields(value) : value;
  return `${JSON.stringify(JSON.parse(body, mask))}\n`;
}

function statusOf(reply: Reply): number {
  if (reply.ok) return 200;
  const { code, reason } = reply as FailureReply;
  return reason === 'too-many-requests' ? 429 : STATUS[code];
}

function applyPick(reply: Reply, path: string): Reply {
  // A route that puts its fields beside `ok` has no `data`, and is picked from as a whole.
  const hasData = 'data' in reply;
  const root = (hasData ? reply.data : reply) as Json;
  const picked = pick(root, path);
  if (picked.found) return { ...(hasData && reply), ok: true, data: picked.value };

  const { at, step, keys, holds } = picked;
  const tip =
    step === 'data' && !at ? 'The path starts inside data, so leave "data" out. ' : didYouMean(nearest(step, keys, 5));
  return notFound(
    'bad-pick',
    `The request succeeded, but pick found no "${clip(step, 100)}" in ${at || 'data'}, which is ${holds}.`,
    `${tip}Repeating the request runs it again.`,
    // The call may not be safe to repeat, so the start of its result is shown.
    { mayHaveRun: true, data: shrink(JSON.parse(JSON.stringify(root)) as Json, MISSED_PICK_BYTES) },
  ).reply;
}

function cutToSize(body: string, maxBytes: number, listsEnvelopes: boolean): string {
  const reply = JSON.parse(body) as JsonObject;
  const entries = Object.entries(reply);
  const cut = `From ${Buffer.byteLength(body)} bytes. Raise maxBytes or use pick.`;
  const whole = { ...Object.fromEntries(entries.filter(([key]) => KEPT_WHOLE.has(key))), cut };
  const rest = Object.fromEntries(entries.filter(([key]) => !KEPT_WHOLE.has(key)));
  const budget = maxBytes - JSON.stringify(whole).length;
  const shrunk = shrinkValues(rest, budget);
  // One large result must not hide how the other calls went.
  if (listsEnvelopes && Array.isArray(rest.data))
    shrunk.data = shrinkItems(rest.data, budget - bytesOf({ ...shrunk, data: 0 }), LEAST_OF_AN_ENVELOPE);
  return `${JSON.stringify({ ...reply, ...shrunk, cut })}\n`;
}
