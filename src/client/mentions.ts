// The harness gives its advice in terms of HTTP. A caller that has other means needs it in theirs.
import { unescape } from 'node:querystring';
import type { RouteSpec } from '../shared/routeSpec.js';
import { routes, type Input } from './routeTable.js';

const MENTION =
  /(?:\b(GET|POST|DELETE) (\/\S*?)|(?<=\s|^)(\/(?:ipc|dev|ui|debug|control|test|bridge|health)\b\S*?))(?=[.,:;)]?(?:\s|$))/g;

/** Advice on the shell and on URLs, and what takes its place. */
export const WITHOUT_CURL: [RegExp, string][] = [
  [/If the shell ate quotes.*/s, 'Correct the code and send it again.'],
  [/ ?\(?[iI]n a URL, write # as %23[.)]/g, ''],
];

/** Puts other words in the place of each route that the advice names. */
export function replaceMentions(advice: string, inWords: (route: RouteSpec, input: Input) => string): string {
  return advice.replace(MENTION, (mention, method?: string, path?: string, barePath?: string) => {
    const [pathname = '', query] = (path ?? (barePath as string)).split('?');
    const matches = routes.flatMap((route) => matchOf(route, pathname));
    const match = matches.find(({ route }) => route.method === method) ?? matches[0];
    if (!match) return mention;
    const options = Array.from(new URLSearchParams(query), ([key, value]) => [
      key,
      /^\d+$/.test(value) ? Number(value) : value,
    ]);
    return inWords(match.route, { ...match.input, ...Object.fromEntries(options) });
  });
}

function matchOf(route: RouteSpec, pathname: string): { route: RouteSpec; input: Input }[] {
  const found = new RegExp(`^${route.path.replace(/[A-Z]+/, '(.+)')}$`).exec(pathname);
  if (!found) return [];
  const word = found[1] && !/^[A-Z]+$/.test(found[1]) && unescape(found[1]);
  return [{ route, input: word ? { [route.parameter as string]: word } : {} }];
}
