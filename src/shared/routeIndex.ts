// What `GET /` and MCP's list of routes share.
import { advice, mention } from './advice.js';
import { nearest, unknownName } from './nearest.js';
import type { RouteHead } from './routeSpec.js';
import { clip } from './values/json.js';

export const INDEX_BYTES = 4000;

export const gistOf = ({ gist, summary }: RouteHead): string => gist ?? summary.replace(/[,:.](?: .*|$)/, '');

/**
 * Lines of a label and a gist, in at most `bytes` of JSON. The longest gists go first, and then the last lines, which
 * a line of its own counts.
 */
export function indexLines(rows: { label: string; gist: string }[], bytes: number): string[] {
  const lines = rows.map(({ label, gist }) => `${label}: ${gist}`);
  const fits = (list: string[]): boolean => Buffer.byteLength(JSON.stringify(list)) <= bytes;
  for (const [index, { label }] of [...rows.entries()].sort(([, a], [, b]) => b.gist.length - a.gist.length)) {
    if (fits(lines)) break;
    lines[index] = label;
  }
  let shown = lines;
  for (let count = lines.length - 1; !fits(shown) && count >= 0; count--)
    shown = [...lines.slice(0, count), `…and ${lines.length - count} more`];
  return shown;
}

/** By name, by the last word of a path, or by a path with or without its method, filled in or not. */
export function routesCalled<Route extends RouteHead>(routes: readonly Route[], typed: string): Route[] {
  const [, methods, word = ''] = /^(?:([a-z|]+) +)?([^?]*)/.exec(typed.trim().toLowerCase()) ?? [];
  const path = `/${word.replace(/^\/|\/$/g, '')}`;
  const tests: ((route: Route) => boolean)[] = [
    (route) => route.name.toLowerCase() === word,
    (route) => route.path.toLowerCase() === path,
    (route) => new RegExp(`^${route.path.replace(/[A-Z]+/, '.+')}$`).test(path),
    (route) => route.path.replace(/\/[A-Z]+$/, '').endsWith(path),
  ];
  const candidates = routes.filter(({ method }) => methods?.includes(method.toLowerCase()) ?? true);
  const found = tests.map((test) => candidates.filter(test)).find(({ length }) => length > 0);
  if (found) return found;
  const names = routes.map((route) => (word.includes('/') ? route.path : route.name));
  throw unknownName(
    'unknown-route',
    `There is no route "${clip(typed, 200)}".`,
    nearest(word, names),
    advice`${mention('GET /')} lists them all.`,
  );
}
