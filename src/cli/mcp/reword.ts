// The harness gives its advice in terms of HTTP. An agent that has only these tools needs it in theirs.
import { unescape } from 'node:querystring';
import { routes, type Input } from '../../client/routeTable.js';
import type { RouteSpec } from '../../testing/operations/routeSpec.js';
import { callInWords } from './tools.js';

const MENTION =
  /(?:\b(GET|POST|DELETE) (\/\S*?)|(?<=\s|^)(\/(?:ipc|dev|ui|debug|control|test|bridge|health)\b\S*?))(?=[.,:;)]?(?:\s|$))/g;

const PHRASES: [RegExp, string][] = [
  [/If the shell ate quotes.*/s, 'Correct the code and send it again.'],
  [/ ?\(?[iI]n a URL, write # as %23[.)]/g, ''],
  [/connect\(\{ port: (\d+) \}\)(?:, or start in that app's folder)?/, 'the status tool {"port":$1}'],
  [/: npx electron-dev-harness ls$/, ' the status tool.'],
  [/Add -H "Authorization.*/, "Set DEV_HARNESS_TOKEN, to the app's token, in this MCP server's environment."],
  [/The channel's arguments go in the body/, 'Its arguments go in "args", as a list'],
  [/first (the write tool \{.*?)\} with (\{.*\})\./, 'first use $1,"options":$2}.'],
  [/\?role=&name=/g, '"role" and "name"'],
  [/(?<=\s)\?(\w+)=[A-Z…]+(?=[\s.,]|$)/g, '"$1"'],
  [/(?<=\s)\?(\w+)=(\w+)/g, '"$1": "$2"'],
  [/(?<=\s)\?(\w+)=?/g, '"$1"'],
  [/%2B/g, '+'],
  [/\b([Aa]) body\b/g, '$1n input'],
];

export function reword(advice: string): string {
  const worded = advice.replace(MENTION, (mention, method?: string, path?: string, barePath?: string) => {
    const [pathname = '', query] = (path ?? (barePath as string)).split('?');
    const matches = routes.flatMap((route) => matchOf(route, pathname));
    const match = matches.find(({ route }) => route.method === method) ?? matches[0];
    if (!match) return mention;
    const options = Array.from(new URLSearchParams(query), ([key, value]) => [
      key,
      /^\d+$/.test(value) ? Number(value) : value,
    ]);
    return callInWords(match.route, { ...match.input, ...Object.fromEntries(options) });
  });
  return PHRASES.reduce((text, [pattern, words]) => text.replace(pattern, words), worded).replace(
    /(^|\. )the /g,
    '$1The ',
  );
}

function matchOf(route: RouteSpec, pathname: string): { route: RouteSpec; input: Input }[] {
  const found = new RegExp(`^${route.path.replace(/[A-Z]+/, '(.+)')}$`).exec(pathname);
  if (!found) return [];
  const word = found[1] && !/^[A-Z]+$/.test(found[1]) && unescape(found[1]);
  return [{ route, input: word ? { [route.parameter as string]: word } : {} }];
}
