import { stringify } from '../../../shared/values/json.js';
import { fitsAny, type Pattern } from './patterns.js';
import { ASK_BINDING, type Question, type Verdict } from './protocol.js';

const MAX_BODY_LENGTH = 64 * 1024;
const RETRY_MS = 10;

const waiting: Record<number, (verdict: Verdict) => void> = {};
let lastId = 0;
let patterns: Pattern[] = [];

export const usePatterns = (given: Pattern[]): void => void (patterns = given);

/** The whole address, if a fault may be meant for it. */
export function suspectedUrl(address: unknown): string | undefined {
  const url = typeof address === 'string' || address instanceof URL ? URL.parse(address, document.baseURI) : null;
  if (!url) return undefined;
  url.hash = '';
  return fitsAny(patterns, url.href) ? url.href : undefined;
}

function say(question: Question): void {
  const binding = Reflect.get(window, ASK_BINDING) as ((json: string) => void) | undefined;
  if (binding) binding(stringify(question));
  // A new window's first scripts run before it has the binding.
  else if (question.id in waiting) setTimeout(say, RETRY_MS, question);
}

/** The result gives the request up. `onVerdict` is then not called. */
export function ask(
  request: Omit<Required<Question>['request'], 'body'>,
  body: unknown,
  onVerdict: (verdict: Verdict) => void,
): () => void {
  const id = ++lastId;
  waiting[id] = onVerdict;
  const isText = typeof body === 'string' || body instanceof URLSearchParams;
  const text = isText ? String(body) : body == null ? '' : undefined;
  say({ id, request: { ...request, body: text !== undefined && text.length <= MAX_BODY_LENGTH ? text : undefined } });
  return () => {
    if (!(id in waiting)) return;
    delete waiting[id];
    say({ id });
  };
}

export function answer(id: number, verdict: Verdict): void {
  const onVerdict = waiting[id];
  delete waiting[id];
  onVerdict?.(verdict);
}

export const sendAll = (): void => Object.keys(waiting).forEach((id) => answer(Number(id), 'send'));
