import type { IncomingMessage } from 'node:http';
import { CALLER_HEADER, CALLERS } from '../advice.js';
import { Deadline } from '../deadline.js';
import type { Reply } from '../failure.js';
import { DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS, RESTART_TIMEOUT_MS } from '../limits.js';
import { defaultBytesFor, render, type Rendered } from '../render.js';
import type { RouteHead } from '../routeSpec.js';
import type { AppRequest } from './protocol.js';

/** Method, path and name of each route. The build fills it in. */
declare const ROUTE_HEADS_JSON: string;
const ROUTE_HEADS = JSON.parse(ROUTE_HEADS_JSON) as RouteHead[];

/** The routes that the gateway has a part in. All others are simply the app's. */
const TOPICS = new Map<string, Incoming['topic']>([
  ['GET /health', 'health'],
  ['GET /dev/logs', 'logs'],
  ['POST /control/restart', 'restart'],
]);

/** A request, as far as the gateway reads it. It is the app that checks the options. */
export interface Incoming {
  forApp: AppRequest;
  body?: Buffer;
  topic?: 'health' | 'logs' | 'restart';
  query?: URLSearchParams;
  /** Until then it waits for a blocked app. With `waitsForApp`, for a missing one too. */
  deadline: Deadline;
  waitsForApp: boolean;
  /** The one that was required when the guard last let it in. */
  token?: string;
  /** Throws if the guard refuses it now. */
  admit?: () => Promise<void> | void;
  /** Set by whoever has the request in hand. */
  onHangUp?: () => void;
}

export function readIncoming({ method = '', url = '', headers, socket }: IncomingMessage): Incoming {
  const queryAt = url.indexOf('?');
  const query = queryAt < 0 ? undefined : new URLSearchParams(url.slice(queryAt + 1));
  const path = (queryAt < 0 ? url : url.slice(0, queryAt)).replace(/^\/+/, '/').replace(/\/$/, '');
  const topic = TOPICS.get(`${method === 'HEAD' ? 'GET' : method} ${path}`);
  const wait = topic === 'health' ? numberIn(query, 'wait', MAX_TIMEOUT_MS) : undefined;
  const timeout =
    numberIn(query, 'timeout', MAX_TIMEOUT_MS) || (topic === 'restart' ? RESTART_TIMEOUT_MS : DEFAULT_TIMEOUT_MS);
  return {
    forApp: {
      method,
      url,
      port: socket.localPort ?? 0,
      receivedAt: Date.now(),
      allowedMs: Math.max(timeout, wait ?? 0),
      contentType: headers['content-type'],
      caller: CALLERS.find((name) => name === headers[CALLER_HEADER.toLowerCase()]),
      userAgent: headers['user-agent'],
      lastEventId: headers['last-event-id'] as string | undefined,
      isTypedAddress: headers['sec-fetch-site'] === 'none',
    },
    topic,
    query,
    deadline: new Deadline(topic === 'health' || topic === 'logs' ? (wait ?? 0) : timeout),
    waitsForApp: Boolean(wait),
  };
}

/** Undefined unless it is a whole number up to `max`. */
export function numberIn(query: URLSearchParams | undefined, name: string, max = Infinity): number | undefined {
  const text = query?.get(name)?.trim() ?? '';
  return /^\d+$/.test(text) && Number(text) <= max ? Number(text) : undefined;
}

/** One of the gateway's own replies, in the form and the words that the caller has asked for. */
export function renderFor({ query, forApp: { caller } }: Incoming, reply: Reply): Rendered {
  const reader = caller && { caller, routes: ROUTE_HEADS };
  return render(reply, {
    pick: query?.get('pick') ?? undefined,
    maxBytes: numberIn(query, 'maxBytes') ?? defaultBytesFor(caller),
    reader,
  });
}
