// Advice names routes and options as data, so that each kind of caller is told in its own terms what to do next.
import { encodeName } from './curl.js';
import { DASHBOARD_PLACES } from './dashboardPlaces.js';
import { toolCallInWords } from './mcpTools.js';
import type { RouteHead } from './routeSpec.js';

export const CALLERS = ['http', 'client', 'mcp', 'dashboard'] as const;
export const CALLER_HEADER = 'X-Harness-Caller';

type Input = Record<string, unknown>;
export type Caller = (typeof CALLERS)[number];
export type Words = string | Advice;

export interface Reader {
  caller: Caller;
  routes: readonly RouteHead[];
  /** Asked once for each tip in a reply. Without it, every tip is given. */
  needsTip?(text: string): boolean;
}

type Part =
  | string
  | { route: string; input: Input; body?: Input }
  | { option: string; value?: string | number }
  | { tip: Words }
  | Record<Caller, Words>;

const CURL: Reader = { caller: 'http', routes: [] };
let reader = CURL;

/** In JSON it is a string, or nothing if all of it is tips that the reader has had. */
export class Advice {
  readonly #parts: Part[];

  constructor(parts: (Part | Advice)[]) {
    this.#parts = parts.flatMap((part) => (part instanceof Advice ? part.#parts : part));
  }

  toJSON(): string | undefined {
    const isOldTip = (part: Part): boolean =>
      typeof part === 'object' && 'tip' in part && reader.needsTip?.(String(part.tip)) === false;
    const parts = this.#parts.filter((part) => !isOldTip(part));
    return parts.length === this.#parts.length ? textOf(parts) : textOf(parts).trim() || undefined;
  }

  toString(): string {
    return textOf(this.#parts);
  }
}

const textOf = (parts: Part[]): string =>
  parts.reduce<string>((text, part) => {
    // A tip that is left out leaves two spaces side by side.
    if (typeof part === 'string') return part === ' ' && text.endsWith(' ') ? text : text + part;
    const added = String(wordsOf(part));
    return text + (/(?:^|\. )$/.test(text) ? added.replace(/^the /, 'The ') : added);
  }, '');

function wordsOf(part: Exclude<Part, string>): Words {
  if ('route' in part) return routeInWords(part);
  if ('option' in part) return optionInWords(part);
  return 'tip' in part ? part.tip : part[reader.caller];
}

/** The tag of a template whose values may be advice. One that is false or undefined is left out. */
export function advice(texts: TemplateStringsArray, ...values: (Words | number | false | undefined)[]): Advice {
  const parts = values.map((value) => (typeof value === 'number' ? String(value) : value || ''));
  return new Advice(texts.flatMap((text, index) => [text, parts[index] ?? '']));
}

/** Those that there are, one after another. Undefined if there are none. */
export function sentences(...all: (Words | false | 0 | undefined)[]): Advice | undefined {
  const given = all.filter(Boolean) as Words[];
  return given.length > 0 ? new Advice(given.flatMap((words, index) => [index > 0 ? ' ' : '', words])) : undefined;
}

/** A route as the reference names it, such as `GET /ipc/channels/CHANNEL`, with the input for its path and its query. */
export const mention = (route: string, input: Input = {}, body?: Input): Advice => new Advice([{ route, input, body }]);

/** An option of the request that was made. A value in capitals stands for one that the caller chooses. */
export const option = (name: string, value?: string | number): Advice => new Advice([{ option: name, value }]);

export const byCaller = (http: Words, client: Words, mcp = client): Advice =>
  new Advice([{ http, client, mcp, dashboard: http }]);

/**
 * A standing explanation, which each reader gets once. Not for what a reader must know to understand this very reply,
 * such as a cut or a fault, nor for the next step after a failure.
 */
export const tip = (words: Words): Advice => new Advice([{ tip: words }]);

export const TIMEOUT = option('timeout', 'MS');
export const WAIT = mention('GET /health', { wait: 30000 });

/** A value as JSON, with its advice worded for this reader. */
export function stringifyFor(given: Reader | undefined, value: unknown): string {
  reader = given ?? CURL;
  try {
    return JSON.stringify(value);
  } finally {
    reader = CURL;
  }
}

function routeInWords({ route, input, body }: Extract<Part, { route: string }>): string {
  const [, method, path = ''] = /^(\S+) (.*)/.exec(route) ?? [];
  const parameter = /[A-Z]+/.exec(path)?.[0] ?? '';
  const { [parameter.toLowerCase()]: word, ...options } = input;
  const place = reader.caller === 'dashboard' && DASHBOARD_PLACES[route];
  if (place) return place;
  const known = reader.routes.find((each) => each.method === method && each.path === path);
  if (known && reader.caller === 'mcp') return toolCallInWords(known, { ...input, ...body });
  if (known && reader.caller === 'client') {
    const fields = { ...options, ...body };
    const values = [word, Object.keys(fields).length > 0 && fields].filter(Boolean);
    return `app.${known.name}(${values.map((value) => JSON.stringify(value)).join(', ')})`;
  }
  const query = new URLSearchParams(options as Record<string, string>).toString();
  const filled = word === undefined ? path : path.replace(parameter, () => encodeName(String(word)));
  return `${method} ${filled}${query && `?${query}`}${body ? ` with ${JSON.stringify(body)}` : ''}`;
}

function optionInWords({ option: name, value }: Extract<Part, { option: string }>): string {
  if (reader.caller === 'http' || reader.caller === 'dashboard')
    return value === undefined ? `?${name}` : `?${name}=${value}`;
  const isPlaceholder = value === undefined || /^[A-Z…]+$/.test(String(value));
  if (reader.caller === 'mcp') return isPlaceholder ? `"${name}"` : `"${name}": ${JSON.stringify(value)}`;
  const field = `{ ${name}: ${isPlaceholder ? (value ?? '…') : JSON.stringify(value)} }`;
  return name === 'timeout' || name === 'window' ? `app.with(${field})` : field;
}
