import { unescape } from 'node:querystring';
import { advice, mention } from '../../shared/advice.js';
import { curlLine, type Address } from '../../shared/curl.js';
import { invalid, type Failure } from '../../shared/failure.js';
import { nearest, unknownName } from '../../shared/nearest.js';
import { clip } from '../../shared/values/json.js';
import { pathParts, type Route } from '../core/routing/route.js';

export interface RouteMatch {
  route: Route;
  /** The path's parameter, as an input field. */
  fields: Record<string, string>;
  /** Absent if there is none. */
  query?: URLSearchParams;
}

export class Router {
  private readonly patterns;

  constructor(private readonly routes: readonly Route[]) {
    this.patterns = routes.map((route) => ({ route, ...pathParts(route) }));
  }

  /** Throws a Failure that says what to send instead. `URL` is not used: it would rewrite `..` and `\` in a name. */
  match(method: string, target: string, address: Address): RouteMatch {
    const queryAt = target.indexOf('?');
    const rawPath = queryAt < 0 ? target : target.slice(0, queryAt);
    // `unescape` leaves a stray % as it is.
    const path = (rawPath.includes('%') ? unescape(rawPath) : rawPath).replace(/^\/+/, '/');
    const trimmed = path.length > 1 && path.endsWith('/') ? path.slice(0, -1) : path;

    const matches: RouteMatch[] = [];
    for (const { route, before, parameter, after } of this.patterns) {
      if (parameter ? !path.startsWith(before) : trimmed !== before) continue;
      // A slash at the end may be part of a channel's name.
      const whole = parameter === 'channel' && !after ? path : trimmed;
      const value = whole.slice(before.length, whole.length - after.length);
      if (!parameter) matches.push({ route, fields: {} });
      else if (value && whole.endsWith(after)) matches.push({ route, fields: { [parameter]: value } });
    }
    const match = matches.find(({ route }) => route.method === (method === 'HEAD' ? 'GET' : method));
    if (match && queryAt >= 0) match.query = new URLSearchParams(target.slice(queryAt + 1));
    if (match) return match;

    const methods = matches.map(({ route }) => route.method);
    if (!methods[0]) throw this.unknownRoute(path);
    throw invalid(
      'wrong-method',
      `${clip(path, 200)} takes ${methods.join(' or ')}, not ${method}.`,
      `Use: ${curlLine(address, { method: methods[0], path: target })}`,
    );
  }

  private unknownRoute(path: string): Failure {
    const paths = nearest(
      path,
      this.routes.map((route) => route.path),
    );
    const routes = paths.map((near) => `${this.routes.find((route) => route.path === near)?.method} ${near}`);
    return unknownName(
      'unknown-route',
      `There is no route ${clip(path, 200)}.`,
      routes,
      advice`${mention('GET /')} lists them all.`,
    );
  }
}
