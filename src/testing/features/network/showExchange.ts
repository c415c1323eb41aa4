import { z } from 'zod';
import { isoTimeOf, now, roundMs } from '../../../shared/clock.js';
import { PROCESSES } from '../../../shared/processes.js';
import { MASK } from '../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';
import { clip, setOwn, unlessEmpty } from '../../../shared/values/json.js';
import { windowField } from '../../core/routing/envelope.js';
import { timeField } from '../../core/routing/paging.js';
import type { Exchange, RawHeaders } from '../networkTap/networkLog.js';

const SHORT_URL_LENGTH = 300;
const MAX_ERROR_LENGTH = 300;
const MAX_HEADERS = 100;
const MAX_HEADER_LENGTH = 500;
const SECRET_HEADER = /^(?:x-)?auth(?:entication)?$|-(?:auth|subscription|functions|master)-key$|-signature$/;

export const exchangeEntry = z.object({
  seq: z.number(),
  time: timeField,
  process: z.enum(PROCESSES),
  window: windowField,
  type: z.string().optional(),
  method: z.string().optional(),
  url: z.string(),
  status: z.number().optional(),
  ms: z.number(),
  error: z.string().optional(),
  pending: z.boolean().optional(),
  fault: z.boolean().optional(),
});

export const hasFailed = ({ error, status = 0 }: Exchange): boolean => error !== undefined || status >= 400;

/** An entry as a caller sees it, with its secrets masked. */
export function showExchange(exchange: Exchange, redactor: Redactor): z.output<typeof exchangeEntry> {
  const { seq, window, type, method, url, status, error, startedAt, ms, fault } = exchange;
  return {
    seq,
    time: isoTimeOf(startedAt),
    process: window === undefined ? 'main' : 'renderer',
    window,
    type,
    method,
    url: clip(redactor.text(url), SHORT_URL_LENGTH),
    status,
    ms: roundMs(ms ?? now() - startedAt),
    error: error && clip(redactor.text(error), MAX_ERROR_LENGTH),
    pending: ms === undefined || undefined,
    fault: fault && true,
  };
}

/** By name in lower case. Those of one name are joined. */
export function headersIn(raw: RawHeaders = []): Map<string, string> {
  const flat = Array.isArray(raw) ? raw : Object.entries(raw).flat();
  const headers = new Map<string, string>();
  for (let index = 0; index + 1 < flat.length; index += 2) {
    const name = String(flat[index]).toLowerCase();
    headers.set(name, [headers.get(name) ?? [], flat[index + 1]].flat().join(', '));
  }
  return headers;
}

export function showHeaders(raw: RawHeaders | undefined, redactor: Redactor): Record<string, string> | undefined {
  const shown: Record<string, string> = {};
  const headers = [...headersIn(raw)];
  for (const [name, value] of headers.slice(0, MAX_HEADERS)) {
    // The value of `access-control-allow-credentials` is a flag.
    const isSecret = (SECRET_HEADER.test(name) || redactor.hides(name, value)) && !name.startsWith('access-control-');
    setOwn(shown, clip(name, MAX_HEADER_LENGTH), isSecret ? MASK : clip(redactor.text(value), MAX_HEADER_LENGTH));
  }
  if (headers.length > MAX_HEADERS) shown['…'] = `${headers.length - MAX_HEADERS} more`;
  return unlessEmpty(shown);
}
